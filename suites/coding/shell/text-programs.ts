import { escapeRegExp } from '../../../src/text/escape-regexp.ts'
import {
  passesFilters,
  type SearchOptions,
  searchFiles,
  searchText,
  toRegExp,
} from '../world/search.ts'
import { joinLines, linesOf, ToolError } from '../world/workspace.ts'
import { unescapeText } from './parse.ts'
import { diffOf, filesBelow, inputsOf, type Program, readOptions } from './program.ts'

const GREP_OPTIONS =
  'r R n i v l L c o w x h H E F P I a s q S e= A= B= C= m= g= t= include= exclude= exclude-dir= glob= type= color hidden no-heading line-number files'

const searching =
  (isRipgrep: boolean): Program =>
  (args, process) => {
    const { operands, has, values } = readOptions(args, GREP_OPTIONS)
    const patterns = has('e', 'files') ? values('e') : operands.splice(0, 1)
    const isBasic = !isRipgrep && !has('E', 'P', 'F')
    const sources = patterns.map((one) => toRegExp(has('F') ? escapeRegExp(one) : one, '', isBasic))
    const any = `(?:${sources.map(({ source }) => source).join('|')})`
    const pattern = toRegExp(
      has('x') ? `^${any}$` : has('w') ? `(?<!\\w)${any}(?!\\w)` : any,
      has('i') ? 'i' : '',
    )
    const [mode] = (
      [
        ['l', 'files_with_matches'],
        ['files', 'files_with_matches'],
        ['L', 'files_without_match'],
        ['c', 'count'],
      ] as const
    ).flatMap(([flag, name]) => (has(flag) ? [name] : []))
    const options: SearchOptions = {
      mode,
      before: Number(values('B', 'C', 'number')[0] ?? 0),
      after: Number(values('A', 'C', 'number')[0] ?? 0),
      max: has('m') ? Number(values('m')[0]) : undefined,
      invert: has('v'),
      onlyMatching: has('o'),
      numbered: has('n', 'line-number'),
    }
    const filters = [
      ...values('include', 'g', 'glob'),
      ...values('t', 'type').map((type) => `*.${type}`),
      ...values('exclude', 'exclude-dir').map((glob) => `!${glob}`),
    ]
    const searchNamed = (): string[] => {
      const files = (operands.length > 0 ? operands : [''])
        .flatMap((typed) => filesBelow(typed, process))
        .filter(({ path }) => passesFilters(path, filters))
      const isOne = operands.length === 1 && files[0]?.name === operands[0] && !has('H')
      const named =
        (isOne || has('h')) && !mode?.startsWith('files')
          ? files.map((file) => ({ ...file, name: '' }))
          : files
      return searchFiles(process.workspace, named, pattern, options)
    }
    const piped = operands.length === 0 ? process.input : undefined
    const found = piped === undefined ? searchNamed() : searchText('', piped, pattern, options)
    return { output: has('q') ? '' : joinLines(found), failed: found.length === 0 }
  }

const ending =
  (take: (lines: string[], count: string) => string[]): Program =>
  (args, process) => {
    const { operands, values } = readOptions(args, 'n= lines=')
    const [count = '10'] = values('n', 'lines', 'number')
    return inputsOf(operands, process)
      .map((text, at) => {
        const title = operands.length > 1 ? `==> ${operands[at]} <==\n` : ''
        return title + joinLines(take(linesOf(text), count))
      })
      .join('')
  }

export const TEXT_PROGRAMS: Record<string, Program> = {
  grep: searching(false),
  egrep: searching(true),
  rg: searching(true),
  head: ending((lines, count) => lines.slice(0, Number(count))),
  tail: ending((lines, count) => lines.slice(count.startsWith('+') ? Number(count) - 1 : -count)),
  cat(args, process) {
    const { operands, has } = readOptions(args, 'n A v e E t T')
    const text = inputsOf(operands, process).join('')
    const shown = has('A', 'v', 'e', 'E', 't', 'T')
      ? text.replaceAll('\r', '^M').replaceAll('\t', '^I').replaceAll('\n', '$$\n')
      : text
    return has('n') ? joinLines(linesOf(shown).map((line, at) => `${at + 1}\t${line}`)) : shown
  },
  diff(args, process) {
    const { operands } = readOptions(args, 'u')
    if (operands.length !== 2) throw new ToolError('it takes two files')
    const [one = '', other = ''] = inputsOf(operands, process)
    return one === other ? '' : { output: diffOf(operands, one, other), failed: true }
  },
  wc(args, process) {
    const { operands, has } = readOptions(args, 'l c')
    const counts = inputsOf(operands, process).map((text, at) =>
      `${has('c') ? Buffer.byteLength(text) : text.split('\n').length - 1} ${operands[at] ?? ''}`.trim(),
    )
    return joinLines(counts)
  },
  sort(args, process) {
    const { operands, has } = readOptions(args, 'u r n V')
    const lines = inputsOf(operands, process).flatMap(linesOf).sort()
    if (has('n')) lines.sort((a, b) => (Number.parseFloat(a) || 0) - (Number.parseFloat(b) || 0))
    if (has('V')) lines.sort(new Intl.Collator('en', { numeric: true }).compare)
    if (has('r')) lines.reverse()
    return joinLines(has('u') ? [...new Set(lines)] : lines)
  },
  uniq(args, process) {
    const { operands, has } = readOptions(args, 'c d')
    const runs: [line: string, count: number][] = []
    for (const line of inputsOf(operands, process).flatMap(linesOf)) {
      const last = runs.at(-1)
      if (last?.[0] === line) last[1]++
      else runs.push([line, 1])
    }
    const kept = runs.filter(([, count]) => count > 1 || !has('d'))
    return joinLines(kept.map(([line, count]) => (has('c') ? `${count} ${line}` : line)))
  },
  echo(args) {
    const flags = /^-[ne]+$/.test(args[0] ?? '') ? (args.shift() ?? '') : ''
    const text = flags.includes('e') ? unescapeText(args.join(' ')) : args.join(' ')
    return flags.includes('n') ? text : `${text}\n`
  },
  printf([format = '', ...args]) {
    let output = ''
    do {
      output += unescapeText(format).replace(/%[sd%]/g, (mark) =>
        mark === '%%' ? '%' : (args.shift() ?? ''),
      )
    } while (args.length > 0 && /%[sd]/.test(format.replaceAll('%%', '')))
    return output
  },
  xargs(args, process) {
    const words = args[0] === '-r' ? args.slice(1) : args
    if (words[0]?.startsWith('-')) throw new ToolError('its options are not available here')
    const more = process.input?.match(/\S+/g)
    process.input = undefined
    return more ? process.run([...words, ...more]) : ''
  },
  true: () => '',
}
