import { toRegExp } from '../world/search.ts'
import { joinLines, linesOf, resolvePath, ToolError } from '../world/workspace.ts'
import { unescapeText } from './parse.ts'
import { inputsOf, type Program, readOptions } from './program.ts'

const ADDRESS = String.raw`\d+|\$|/(?:\\.|[^/\\])*/`
const FIELD = String.raw`(?:\\[\s\S]|(?!\k<mark>)[^\\])*`
const STEP = new RegExp(
  String.raw`[\s;]*(?:(?<from>${ADDRESS})(?:,(?<to>\+\d+|${ADDRESS}))?)?\s*(?<not>!)?\s*(?:` +
    String.raw`(?<brace>[{}])|(?:s(?<mark>[^\w\s\\])(?<find>${FIELD})\k<mark>(?<put>${FIELD})\k<mark>(?<flags>[gipI]*)` +
    String.raw`|(?<verb>[pdn])|(?<adds>[aic]) *(?:\\\n?)?(?<text>(?:\\\n|[^\n])*))[ \t]*(?=[;}\n]|$))[\s;]*`,
  'y',
)

type SedCommand = Record<string, string | undefined>

function parseScript(script: string): SedCommand[] {
  const steps: SedCommand[] = []
  for (let at = 0; at < script.length; at = STEP.lastIndex) {
    STEP.lastIndex = at
    const step = STEP.exec(script)?.groups
    if (!step) throw new ToolError('only s, p, d, n, a, i, c and { } are available here')
    steps.push(step)
  }
  return steps
}

function fillIn(template: string, groups: unknown[]): string {
  return template.replace(/\\([\s\S])|&/g, (whole, letter) => {
    if (whole === '&' || /\d/.test(letter)) return String(groups[Number(letter ?? 0)] ?? '')
    return /[nrt]/.test(letter) ? unescapeText(whole) : letter
  })
}

function runScript(steps: SedCommand[], text: string, isQuiet: boolean, isBasic: boolean): string {
  const lines = linesOf(text)
  const output: string[] = []
  const openedAt = new Map<SedCommand, number>()
  let at = 0

  function selects(step: SedCommand, line: string): boolean {
    const isAt = (address: string): boolean =>
      address.startsWith('/')
        ? toRegExp(address.slice(1, -1), '', isBasic).test(line)
        : at + 1 === (address === '$' ? lines.length : Number(address))
    const { from, to } = step
    const opened = openedAt.get(step)
    if (!from || (opened === undefined && !isAt(from))) return !from
    if (!to) return true
    const lastLine = Number(to) + (to.startsWith('+') ? (opened ?? at) + 1 : 0)
    const ends = Number.isNaN(lastLine) ? opened !== undefined && isAt(to) : at + 1 >= lastLine
    if (ends) openedAt.delete(step)
    else openedAt.set(step, opened ?? at)
    return true
  }

  for (; at < lines.length; at++) {
    let line = lines[at]
    let skippedBlocks = 0
    const appended: string[] = []
    const flush = (): number =>
      output.push(...(isQuiet || line === undefined ? [] : [line]), ...appended.splice(0))
    for (const step of steps) {
      if (line === undefined) break
      const { find, put = '', flags = '', verb, adds, brace } = step
      if (skippedBlocks > 0 || selects(step, line) === Boolean(step.not)) {
        if (brace) skippedBlocks += brace === '{' ? 1 : -1
        continue
      }
      const added = (step.text ?? '').replace(/\\[\s\S]/g, (whole) => fillIn(whole, []))
      if (adds === 'a') appended.push(added)
      if (adds === 'i' || (adds === 'c' && !openedAt.has(step))) output.push(added)
      if (verb === 'p') output.push(line)
      if (find !== undefined) {
        const pattern = toRegExp(find, flags.toLowerCase().replace('p', ''), isBasic)
        const matches = line.search(pattern) >= 0
        line = line.replace(pattern, (...groups) => fillIn(put, groups))
        if (matches && flags.includes('p')) output.push(line)
      }
      if (verb === 'd' || adds === 'c') line = undefined
      if (verb === 'n') {
        flush()
        line = lines[++at]
      }
    }
    flush()
  }
  return joinLines(output)
}

export const sed: Program = (args, process) => {
  // The empty suffix is how macOS spells -i.
  const words = args.filter((arg) => arg !== '')
  const { operands, has, values } = readOptions(words, 'n i E r e= in-place')
  const steps = parseScript(has('e') ? values('e').join('\n') : (operands.shift() ?? ''))
  const apply = (text: string): string => runScript(steps, text, has('n'), !has('E', 'r'))
  if (!has('i', 'in-place')) return apply(inputsOf(operands, process).join(''))
  const { workspace, folder } = process
  for (const path of operands.map((name) => resolvePath(name, folder))) {
    workspace.write(path, apply(workspace.read(path)))
  }
  return ''
}
