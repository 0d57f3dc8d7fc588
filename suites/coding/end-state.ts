import { isRecord, tryParseJson } from '../../src/json.ts'
import { plainText } from '../../src/matchers/plain-text.ts'
import type { Trace } from '../../src/matchers/trace.ts'
import { plural, quote } from '../../src/text/format.ts'
import { ensure } from '../tool-calls/checks.ts'
import type { DrawnTask } from './task.ts'
import type { Workspace } from './world/workspace.ts'

const FAULTS_SHOWN = 3

/** The repository is as the job wants it, whichever route led there. */
export function expectEndState(job: DrawnTask, workspace: Workspace, trace: Trace): void {
  const paths = new Set([
    ...Object.keys(job.after ?? {}),
    ...workspace.before.keys(),
    ...workspace.under(''),
  ])
  const faults = [...paths].flatMap((path) => faultOf(path, job, workspace) ?? [])
  const more = faults.length - FAULTS_SHOWN
  const { name, result } = trace.calls.at(-1) ?? {}
  const lines = [
    ...faults.slice(0, FAULTS_SHOWN),
    more > 0 && `It also left ${plural(more, 'other file')} wrong.`,
    trace.calls.length === 0 && `It called no tool, and said ${quote(trace.answer)}.`,
    String(result).startsWith('Error: ') && `It stopped after its last ${name} failed. ${result}`,
    job.hint,
  ]
  ensure(faults.length === 0, lines.filter(Boolean).join('\n'))

  const deadline = workspace.lastChange || Number.POSITIVE_INFINITY
  const unseen = job.sources?.find(
    (key) => !((workspace.firstSeen.get(key) ?? deadline) < deadline),
  )
  ensure(!unseen, `It did not look at ${unseen} first, so its result is a guess.`)
}

function faultOf(path: string, job: DrawnTask, workspace: Workspace): string | undefined {
  const [before, actual] = [workspace.before.get(path), workspace.files.get(path)]
  const wanted = job.after?.[path]
  if (wanted === null) return actual === undefined ? undefined : `It did not remove ${path}.`
  const expected = wanted ?? before
  if (actual === expected) return undefined
  if (expected === undefined) return `It created ${path}, which nobody asked for.`
  if (actual === undefined) {
    return before === undefined
      ? `It did not create ${path}.`
      : `It removed ${path}, which had to stay.`
  }
  // Several tool parsers trim the end of an argument, and no task is about a file's last newline.
  const linesIn = (text: string): string[] =>
    ((wanted && job.normalise?.(text)) ?? text).replace(/(\r?\n)+$|\r$/, '').split('\n')
  const difference = differenceOf(linesIn(actual), linesIn(expected))
  if (!difference) return undefined
  if (wanted === undefined) return `It changed ${path}, which had to stay as it was: ${difference}.`
  return actual === before
    ? `It did not change ${path}: ${difference}.`
    : `In ${path}, ${difference}.`
}

function differenceOf(actual: string[], expected: string[]): string | undefined {
  const at = (actual.length > expected.length ? actual : expected).findIndex(
    (_, index) => actual[index] !== expected[index],
  )
  if (at < 0) return undefined
  const [found, wanted] = [actual[at], expected[at]]
  if (found === undefined || found === expected[at + 1])
    return `the line ${show(wanted)} is missing`
  if (wanted === undefined || wanted === actual[at + 1])
    return `the line ${show(found)} should not be there`
  if (`${found}\r` === wanted) return `the line ${show(found)} ends in LF, and the file uses CRLF`
  // In a long line, the place where they part must not be what is cut.
  const parting = found.split('').findIndex((unit, index) => unit !== wanted[index])
  const from = Math.max(0, (parting < 0 ? found.length : parting) - 80)
  const near = (line: string): string => show(from > 0 ? `…${line.slice(from)}` : line)
  return `it has ${near(found)} where ${near(wanted)} should be`
}

/** Characters that look like others, or like nothing, are spelt out. */
function show(line = ''): string {
  return quote(line.toWellFormed(), 200).replace(
    /[\p{Cf}\p{Mn}\u00a0\u202f]/gu,
    (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  )
}

/** A JSON file as one line for each value, whatever its layout and the order of its keys. */
export function asJson(text: string): string {
  const flatten = (value: unknown, path: string): string[] =>
    isRecord(value)
      ? Object.keys(value)
          .sort()
          .flatMap((key) => flatten(value[key], path ? `${path}.${key}` : key))
      : [`${path}: ${JSON.stringify(value)}`]
  const json = tryParseJson(text)
  return json === undefined ? 'text that is not valid JSON' : flatten(json, '').join('\n')
}

export function withoutBlankLines(text: string): string {
  return text.replace(/^\s*\n/gm, '').replace(/[ \t]+$/gm, '')
}

/** The last line that has values of this shape has just these, in order. */
export function expectLastValues(
  { answer }: Trace,
  shape: RegExp,
  wanted: string[],
  hint = '',
): void {
  const lines = plainText(answer)
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .split('\n')
  const found = lines.map((line) => line.match(shape) ?? []).filter((values) => values.length > 0)
  const given = found.slice(found.at(-1)?.length === 1 ? -wanted.length : -1).flat()
  ensure(
    given.join() === wanted.join(),
    `It answered ${given.join(', ') || quote(answer)}, and the right answer is ${wanted.join(', ')}. ${hint}`.trim(),
  )
}
