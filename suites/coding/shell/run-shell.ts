import { posix } from 'node:path'
import { matchesGlob } from '../world/search.ts'
import { resolvePath, type ScriptResult, ToolError, type Workspace } from '../world/workspace.ts'
import { FILE_PROGRAMS } from './file-programs.ts'
import { type Command, parseCommandLine, type Word } from './parse.ts'
import type { Process, Program } from './program.ts'
import { PROJECT_PROGRAMS } from './project-programs.ts'
import { sed } from './sed.ts'
import { TEXT_PROGRAMS } from './text-programs.ts'

const PROGRAMS = new Map<string, Program>(
  Object.entries({ ...FILE_PROGRAMS, ...TEXT_PROGRAMS, ...PROJECT_PROGRAMS, sed }),
)

/** Interprets a command line against the workspace. Nothing is executed. */
export function runShell(workspace: Workspace, line: string): string {
  const process: Process = {
    workspace,
    folder: '',
    run([name = '', ...args]) {
      const program = PROGRAMS.get(name)
      if (!program) throw new ToolError('command not found. The tool description lists what is.')
      const result = program(args, process)
      return typeof result === 'string' ? { output: result } : result
    },
  }
  const commands = parseCommandLine(line)
  let shown = ''
  let last: ScriptResult = { output: '' }
  let isSkipped = false
  for (const [at, command] of commands.entries()) {
    const { after, words, redirects } = command
    if (after !== '|') isSkipped = after === (last.failed ? '&&' : '||')
    if (isSkipped) continue
    process.input = command.hereDocument ?? (after === '|' ? last.output : undefined)
    try {
      last = runCommand(command, process)
    } catch (error) {
      if (!(error instanceof ToolError)) throw error
      const isSilenced = redirects.some(({ operator }) => operator === '2>')
      if (!isSilenced) shown += `${words[0]?.text}: ${error.message}\n`
      last = { output: '', failed: true }
    }
    if (commands[at + 1]?.after !== '|') shown += last.output
  }
  return `${shown}${last.failed ? '(exit code 1)' : ''}` || '(no output)'
}

function runCommand({ words, redirects }: Command, process: Process): ScriptResult {
  const { workspace, folder } = process
  const source = redirects.find(({ operator }) => operator === '<')
  if (source) process.input = workspace.read(resolvePath(source.target, folder))
  const start = words.findIndex(({ text }) => !/^[A-Z_]+=/.test(text))
  const result = process.run(words.slice(start).flatMap((word) => expand(word, process)))
  const sink = redirects.findLast(({ operator }) => /^[1&]?>/.test(operator))
  if (!sink) return result
  const path = resolvePath(sink.target, folder)
  const kept = sink.operator.endsWith('>>') && workspace.files.has(path)
  if (sink.target !== '/dev/null') {
    workspace.write(path, (kept ? workspace.read(path) : '') + result.output)
  }
  return { ...result, output: '' }
}

function expand({ text, isGlob }: Word, { workspace, folder }: Process): string[] {
  if (!isGlob) return [text]
  const pattern = resolvePath(text, folder)
  const found = workspace.under('').flatMap((file) => {
    const places = file.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'))
    return places.filter((place) => matchesGlob(place, pattern))
  })
  return found.length > 0 ? [...new Set(found)].map((p) => posix.relative(folder, p)) : [text]
}
