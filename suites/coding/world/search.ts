import { posix } from 'node:path'
import picomatch from 'picomatch'
import { linesOf, ToolError, type Workspace } from './workspace.ts'

export function matchesGlob(path: string, glob: string): boolean {
  return glob !== '' && picomatch.isMatch(path, glob, { dot: true })
}

/** As in ripgrep, a filter may match at any depth, and one that starts with ! excludes. */
export function passesFilters(path: string, filters: readonly string[]): boolean {
  const hits = (glob: string): boolean => matchesGlob(path, `**/${posix.normalize(glob)}{,/**}`)
  const wanted = filters.filter((glob) => !glob.startsWith('!'))
  if (filters.some((glob) => glob.startsWith('!') && hits(glob.slice(1)))) return false
  return wanted.length === 0 || wanted.some(hits)
}

const CLASSES: Record<string, string> = {
  space: '\\s',
  blank: ' \\t',
  digit: '\\d',
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z\\d',
  upper: 'A-Z',
  lower: 'a-z',
}

/** A pattern of grep, sed or ripgrep. In a basic one, `+?(){}|` are special only when escaped. */
export function toRegExp(pattern: string, flags: string, isBasic = false): RegExp {
  const source = pattern
    .replace(/^\(\?i\)/, '')
    .replace(/\[:(\w+):\]/g, (whole, name) => CLASSES[name] ?? whole)
    .replace(/\\.|\[[^\]]+\]|[+?(){}|]/g, (token) => {
      if (token === '\\<' || token === '\\>') return '\\b'
      if (!isBasic || !/^\\?[+?(){}|]$/.test(token)) return token
      return token.length === 2 ? token.slice(1) : `\\${token}`
    })
  const ignoresCase = pattern.startsWith('(?i)') && !flags.includes('i')
  try {
    // A line may end in a carriage return, which a dot must match.
    return new RegExp(source, `s${flags}${ignoresCase ? 'i' : ''}`)
  } catch {
    throw new ToolError(`${pattern} is not a valid regular expression.`)
  }
}

export interface SearchOptions {
  before?: number
  after?: number
  invert?: boolean
  onlyMatching?: boolean
  numbered?: boolean
  max?: number
  mode?: 'content' | 'files_with_matches' | 'files_without_match' | 'count'
}

/** What grep prints for one text. `name` starts each line, unless it is empty. */
export function searchText(
  name: string,
  text: string,
  pattern: RegExp,
  { before = 0, after = 0, invert = false, ...options }: SearchOptions,
): string[] {
  const lines = linesOf(text)
  const hits = lines
    .flatMap((line, at) => (pattern.test(line) === invert ? [] : at))
    .slice(0, options.max)
  if (options.mode === 'files_with_matches') return hits.length > 0 ? [name] : []
  if (options.mode === 'files_without_match') return hits.length > 0 ? [] : [name]
  if (options.mode === 'count') return [`${name && `${name}:`}${hits.length}`]
  const every = new RegExp(pattern, `g${pattern.flags}`)
  return lines.flatMap((line, at) => {
    if (!hits.some((hit) => at >= hit - before && at <= hit + after)) return []
    const mark = hits.includes(at) ? ':' : '-'
    const start = `${name && name + mark}${options.numbered ? `${at + 1}${mark}` : ''}`
    return (options.onlyMatching ? (line.match(every) ?? []) : [line]).map((part) => start + part)
  })
}

/** Searches files. One with a match counts as read. */
export function searchFiles(
  workspace: Workspace,
  files: readonly { path: string; name: string }[],
  pattern: RegExp,
  options: SearchOptions,
): string[] {
  return files.flatMap(({ path, name }) => {
    const found = searchText(name, workspace.files.get(path) ?? '', pattern, options)
    if (found.length > 0) workspace.see(path)
    return found
  })
}
