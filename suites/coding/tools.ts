import { posix } from 'node:path'
import { z } from 'zod'
import { defineTool, type Tool, type ToolResult } from '../../src/scenario/tool.ts'
import { withinTime } from '../../src/time-limit.ts'
import { runShell } from './shell/run-shell.ts'
import { matchesGlob, passesFilters, searchFiles, toRegExp } from './world/search.ts'
import { linesOf, resolvePath, ToolError, type Workspace } from './world/workspace.ts'

const path = z.string().describe('Relative to the repository root, or absolute.')

export const read = defineTool({
  name: 'read',
  description:
    'Read a file. Each line comes after its number and "|", which are not part of the file.',
  parameters: z.object({
    path,
    offset: z.int().optional().describe('The first line, from 1.'),
    limit: z.int().optional().describe('How many lines.'),
  }),
})

export const edit = defineTool({
  name: 'edit',
  description:
    'Replace text in a file that you have read. old_string must match exactly, white space and line endings included, and in one place only unless replace_all is true.',
  parameters: z.object({
    path,
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  writes: true,
})

export const write = defineTool({
  name: 'write',
  description: 'Create a file and its folders, or replace the whole of a file that you have read.',
  parameters: z.object({ path, content: z.string() }),
  writes: true,
})

export const grep = defineTool({
  name: 'grep',
  description: 'Search file contents with a regular expression. Gives path:line:text.',
  parameters: z.object({
    pattern: z.string(),
    path: z.string().optional().describe('A file or folder. By default the root.'),
    glob: z.string().optional().describe('Only such files, as in *.js.'),
    ignore_case: z.boolean().optional(),
    context: z.int().optional().describe('Lines to show around each match.'),
    output_mode: z.enum(['content', 'files_with_matches', 'count']).optional(),
  }),
})

export const glob = defineTool({
  name: 'glob',
  description: 'List the files whose paths match a pattern, such as src/**/*.js.',
  parameters: z.object({
    pattern: z.string(),
    path: z.string().optional().describe('The folder to look in. By default the root.'),
  }),
})

export const shell = defineTool({
  name: 'shell',
  description:
    'Run a command line at the repository root. It has npm scripts, git status, git diff, diff, ls, find, cat, head, tail, wc, grep, rg, sed, sort, uniq, xargs, echo, printf, mkdir, mv, cp and rm, with pipes and redirection. It has no loops, variables, awk, node or python.',
  parameters: z.object({ command: z.string() }),
  writes: true,
})

export const todo = defineTool({
  name: 'todo',
  description: 'Replace your to-do list, which the user sees.',
  parameters: z.object({
    todos: z.array(
      z.object({ content: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) }),
    ),
  }),
})

export function numberLines(text: string, offset = 1, limit = Number.POSITIVE_INFINITY): string {
  const numbered = linesOf(text).map((line, at) => `${at + 1}|${line}`)
  const start = offset < 0 ? Math.max(0, numbered.length + offset) : Math.max(0, offset - 1)
  const shown = numbered.slice(start, limit > 0 ? start + limit : undefined).join('\n')
  const note = text.includes('\r\n') ? '\n(Lines end in CRLF.)' : ''
  return shown ? shown + note : `(The file has ${numbered.length} lines.)`
}

function applyEdit(workspace: Workspace, args: z.output<typeof edit.parameters>): string {
  const file = resolvePath(args.path)
  if (workspace.files.has(file)) workspace.refuseUnread(file)
  const text = workspace.latest(file)
  if (args.old_string === '') throw new ToolError('old_string is empty.')
  const parts = text.split(args.old_string)
  if (parts.length === 1) {
    const hint = text.includes('\r\n') ? ' Its lines end in CRLF.' : ''
    throw new ToolError(`old_string was not found in ${file}.${hint}`)
  }
  workspace.refuseStale(file)
  if (parts.length > 2 && !args.replace_all) {
    throw new ToolError(
      `old_string occurs ${parts.length - 1} times in ${file}. Add lines around it, or set replace_all.`,
    )
  }
  workspace.write(file, parts.join(args.new_string))
  return `Edited ${file}.`
}

function applyWrite(workspace: Workspace, args: z.output<typeof write.parameters>): string {
  const file = resolvePath(args.path)
  if (workspace.files.has(file)) {
    workspace.refuseUnread(file)
    workspace.latest(file)
    workspace.refuseStale(file)
  }
  workspace.write(file, args.content)
  return `Wrote ${file} (${linesOf(args.content).length} lines).`
}

function applyGrep(workspace: Workspace, args: z.output<typeof grep.parameters>): string {
  const files = filesAt(workspace, args.path)
    .filter((file) => passesFilters(file, args.glob ? [args.glob] : []))
    .map((file) => ({ path: file, name: file }))
  const found = searchFiles(workspace, files, toRegExp(args.pattern, args.ignore_case ? 'i' : ''), {
    numbered: true,
    before: args.context,
    after: args.context,
    mode: args.output_mode,
  })
  const shown = args.output_mode === 'count' ? found.filter((line) => !line.endsWith(':0')) : found
  return shown.join('\n') || 'No matches.'
}

function applyGlob(workspace: Workspace, args: z.output<typeof glob.parameters>): string {
  const folder = resolvePath(args.path ?? '')
  const files = filesAt(workspace, args.path)
  const tries = [
    (file: string) => matchesGlob(file, resolvePath(args.pattern, folder)),
    (file: string) => passesFilters(file, [posix.normalize(args.pattern)]),
  ]
  const found = tries.map((fits) => files.filter(fits)).find((list) => list.length > 0)
  return found?.join('\n') ?? 'No files.'
}

function filesAt(workspace: Workspace, typed = ''): string[] {
  const place = typed === '/' ? '' : resolvePath(typed)
  const files = workspace.under(place)
  const found = files.length > 0 ? files : workspace.under('').filter((f) => matchesGlob(f, place))
  if (found.length === 0) throw new ToolError(`${typed}: No such file or directory`)
  return found
}

const MAX_RESULT = 100_000
const WORTH_SHORTENING = 400

function inTime(work: () => string): string {
  const result = withinTime(5000, work)
  if (result !== undefined) return result
  throw new ToolError('It took too long and was stopped. Use a simpler pattern.')
}

/** The tools, at work on one workspace. */
export function toolsFor(workspace: Workspace): Tool[] {
  let last = ''
  function answering<Args>(act: (workspace: Workspace, args: Args) => string) {
    return (args: Args): ToolResult => {
      try {
        const result = act(workspace, args)
        // A model that is stuck must meet the turn limit, and not fill the window first.
        const isRepeat = result === last && result.length > WORTH_SHORTENING
        if (result.length > WORTH_SHORTENING) last = result
        if (isRepeat) return 'Unchanged: the same as the last long result above.'
        return result.length > MAX_RESULT ? `${result.slice(0, MAX_RESULT)}\n(Cut short.)` : result
      } catch (error) {
        if (error instanceof ToolError) return `Error: ${error.message}`
        throw error
      }
    }
  }
  return [
    read.returns(
      answering((own, args) =>
        numberLines(own.read(resolvePath(args.path)), args.offset, args.limit),
      ),
    ),
    edit.returns(answering(applyEdit)),
    write.returns(answering(applyWrite)),
    grep.returns(answering((own, args) => inTime(() => applyGrep(own, args)))),
    glob.returns(answering((own, args) => inTime(() => applyGlob(own, args)))),
    shell.returns(answering((own, { command }) => inTime(() => runShell(own, command)))),
    todo.returns('The list is updated.'),
  ]
}
