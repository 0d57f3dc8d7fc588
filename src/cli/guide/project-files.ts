import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { messageOf, UsageError } from '../../errors.ts'
import { readText } from '../../files/read-text.ts'
import { loadTargets } from '../run-targets.ts'
import { configText, type TargetFields, targetText } from './config-text.ts'

/** Not in a comment, and the object itself in place of a name for it. */
const TARGETS = /^([ \t]*)(?![ \t]|\/[/*]|\*)[^\n]*?\btargets\s*:\s*\{/gm

/** Writes a config, or adds the target to one. Where it cannot, it gives the text to paste. */
export async function saveTarget(
  path: string,
  name: string,
  settings: TargetFields,
): Promise<string> {
  if (!existsSync(path)) {
    write(path, configText(name, settings))
    return `Wrote ${path} with the target ${name}.`
  }
  const before = readFileSync(path, 'utf8')
  if (new RegExp(`(^|[\\s{,])['"]?${name}['"]?\\s*:\\s*\\{`).test(before)) {
    throw new UsageError(`${path} has a target ${name} already. Give another --name.`)
  }
  if (!before.includes('toolEval')) {
    return `${path} was left as it is. Add the import and the plugin from this to it:\n\n${configText(name, settings)}`
  }
  const [place, ...others] = before.matchAll(TARGETS)
  if (place && others.length === 0) {
    const end = place.index + place[0].length
    const entry = `\n${targetText(name, settings, `${place[1]}  `)}`
    const added = before.includes('\r\n') ? entry.replaceAll('\n', '\r\n') : entry
    write(path, before.slice(0, end) + added + before.slice(end))
    // The edit is made without a parser, so it stands only if the config then has the target.
    const found = await loadTargets({ config: path, project: [name], flags: {} }).catch(() => [])
    if (found.length > 0) return `Added the target ${name} to ${path}.`
    write(path, before)
  }
  return `${path} was left as it is. Add this to its targets:\n\n${targetText(name, settings, '  ')}\n`
}

function write(path: string, text: string): void {
  try {
    writeFileSync(path, text)
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}. Give another with --config.`)
  }
}

const PRIVATE_FILES = {
  '.tool-eval/': /^(\/|\*\*\/)?\.tool-eval\/?\**\s*$/m,
  '.env': /^(\/|\*\*\/|\*)?\.env\*?\s*$/m,
}

/** Run folders hold prompts and replies, and `.env` holds keys. */
export function keepPrivateFilesOutOfGit(): string[] {
  let names = Object.keys(PRIVATE_FILES)
  try {
    const known = existsSync('.gitignore') ? readText('.gitignore', 'the file') : ''
    names = Object.entries(PRIVATE_FILES).flatMap(([name, line]) => (line.test(known) ? [] : name))
    if (names.length === 0) return []
    appendFileSync('.gitignore', `${/[^\n]$/.test(known) ? '\n' : ''}${names.join('\n')}\n`)
    return [`Added ${names.join(' and ')} to .gitignore.`]
  } catch (error) {
    return [`Add ${names.join(' and ')} to .gitignore yourself: ${messageOf(error)}`]
  }
}
