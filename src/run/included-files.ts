import { statSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { digest } from '../digest.ts'
import { messageOf, UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { isRecord, valueAt } from '../json.ts'
import { SUITE_MARK, type SuiteDefinition, type TargetContext } from './suite.ts'

export const isSuiteDefinition = (value: unknown): value is SuiteDefinition =>
  isRecord(value) && SUITE_MARK in value

export const isYaml = (file: string): boolean => /\.ya?ml$/i.test(file)

/** The files that `include` names. */
export async function findIncluded(patterns: readonly string[], root: string): Promise<string[]> {
  const files: string[] = []
  for (const pattern of patterns) files.push(...(await findFiles(pattern, root)))
  return [...new Set(files)]
}

/** Gives `read` each definition that a user's file exports, with the file's fingerprint. */
export async function readIncluded<T>(
  files: readonly string[],
  { root, importFile }: Pick<TargetContext, 'root' | 'importFile'>,
  read: (definition: object, source: { file: string; sourceDigest: string }) => T[],
): Promise<T[]> {
  const found: T[] = []
  for (const file of files) {
    const sourceDigest = digest(readText(file, 'the included file'))
    try {
      const definitions = [valueAt(await importFile(file), 'default')].flat()
      if (!definitions.every(isRecord)) {
        throw new Error(
          'its default export must be defineScenario({…}), defineSuite({…}), or a list of those',
        )
      }
      found.push(...definitions.flatMap((definition) => read(definition, { file, sourceDigest })))
    } catch (error) {
      throw new UsageError(`cannot load ${relative(root, file)}: ${messageOf(error)}`)
    }
  }
  return found
}

async function findFiles(pattern: string, root: string): Promise<string[]> {
  // A path is taken as it stands first, since its name may hold characters that a glob reads.
  const literal = resolve(root, pattern)
  if (statSync(literal, { throwIfNoEntry: false })?.isFile()) return [literal]

  const { glob } = await import('tinyglobby')
  const found = await glob(pattern, { cwd: root, absolute: true, ignore: ['**/node_modules/**'] })
  // A folder of scenarios may hold other YAML too, such as their tool list.
  const holdsScenarios = (file: string): boolean =>
    /^[\s{-]*["']?(scenarios?|user)["']?\s*:/m.test(readText(file, 'the included file'))
  const modules = found.filter((file) =>
    isYaml(file) ? holdsScenarios(file) : /(?<!\.d)\.[cm]?[jt]s$/.test(file),
  )
  if (modules.length === 0) {
    throw new UsageError(
      `include matches no YAML, JavaScript or TypeScript file: ${pattern} (in ${root}).`,
    )
  }
  return modules.sort()
}
