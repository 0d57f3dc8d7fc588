import { createTwoFilesPatch } from 'diff'
import { resolvePath, type ScriptResult, ToolError, type Workspace } from '../world/workspace.ts'

export interface Process {
  workspace: Workspace
  /** The working folder. */
  folder: string
  /** `undefined` when nothing is piped in. */
  input?: string
  /** Runs another command. */
  run(words: string[]): ScriptResult
}

export type Program = (args: string[], process: Process) => string | ScriptResult

export interface ProgramOptions {
  operands: string[]
  has(...names: string[]): boolean
  values(...names: string[]): string[]
}

/**
 * Reads a command's options. `known` lists them, each with `=` after it if it takes a value. Any
 * other is refused, since ignoring it would give the model a wrong answer to trust.
 */
export function readOptions(args: readonly string[], known: string): ProgramOptions {
  const names = known.split(' ')
  const found: [name: string, value: string][] = []
  const operands: string[] = []
  const rest = [...args]
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') operands.push(...rest.splice(0))
    else if (/^-\d+$/.test(arg)) found.push(['number', arg.slice(1)])
    else if (!/^-./.test(arg)) operands.push(arg)
    else {
      const [, long, value] = /^--([^=]+)(?:=(.*))?$/s.exec(arg) ?? []
      const name = long ?? arg.charAt(1)
      const attached = long ? value : arg.slice(2) || undefined
      if (names.includes(`${name}=`)) found.push([name, attached ?? rest.shift() ?? ''])
      else if (names.includes(name)) {
        found.push([name, ''])
        if (!long && attached) rest.unshift(`-${attached}`)
      } else throw new ToolError(`the option ${arg} is not available here`)
    }
  }
  const values = (...wanted: string[]): string[] =>
    found.flatMap(([name, value]) => (wanted.includes(name) ? [value] : []))
  return { operands, values, has: (...wanted) => values(...wanted).length > 0 }
}

/** The texts of the named files, or else what was piped in. */
export function inputsOf(names: readonly string[], process: Process): string[] {
  const { workspace, folder, input = '' } = process
  return names.length > 0 ? names.map((name) => workspace.read(resolvePath(name, folder))) : [input]
}

/** The files at or below a path, each with the name that a command prints for it. */
export function filesBelow(typed: string, process: Process): { path: string; name: string }[] {
  const place = resolvePath(typed, process.folder)
  const paths = process.workspace.under(place)
  if (paths.length === 0) throw new ToolError(`${typed}: No such file or directory`)
  return paths.map((path) => {
    const below = path.slice(place.length).replace(/^\//, '')
    return { path, name: [typed.replace(/\/$/, ''), below].filter(Boolean).join('/') }
  })
}

export function diffOf([from = '', to = '']: readonly string[], before = '', after = ''): string {
  return createTwoFilesPatch(from, to, before, after, undefined, undefined, { context: 2 })
}
