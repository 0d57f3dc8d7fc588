import { statSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'dotenv'
import { UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { nearest } from '../text/nearest.ts'
import { allSettings } from './schema.ts'
import { variableOf } from './setting.ts'

export type Environment = Record<string, string | undefined>

/** The real environment over the folder's `.env`. */
export function readEnvironment(root: string): Environment {
  const path = join(root, '.env')
  // A Python virtual environment is often a folder of that name.
  const exists = statSync(path, { throwIfNoEntry: false })?.isFile()
  return { ...(exists ? parse(readText(path, 'the file')) : {}), ...process.env }
}

/** Refuses a variable that is a slip of the hand away from one of ours. */
export function checkVariableNames(environment: Environment, target: string): void {
  const known = allSettings().flatMap(([key]) => [variableOf(key), variableOf(key, target)])
  const endings = allSettings().map(([key]) => variableOf(key).slice('TOOL_EVAL'.length))
  for (const name of Object.keys(environment)) {
    // One that ends in a setting may belong to another target.
    if (!name.startsWith('TOOL_EVAL_') || endings.some((ending) => name.endsWith(ending))) continue
    const meant = nearest(name, known, name.length > 15 ? 2 : 1)
    if (meant) throw new UsageError(`Unknown variable ${name}. Did you mean ${meant}?`)
  }
}
