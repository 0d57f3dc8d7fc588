import { quote } from '../text/format.ts'
import type { Reply } from './types.ts'

/** The longest looping phrase that is looked for. */
const MAX_PERIOD = 600
/** Characters that draw rules, tables and indentation. Long runs of them are ordinary. */
const DRAWING = /^[\s\-=_*#~|:+./%^\u2500-\u259F\u2014·•]+$/
/** Cells of a table or items of a list of numbers, which may well be all the same. */
const CELLS = /^(?:[\s\d.,;[\]{}()x-]|true|false|null|none)+$/i

/** How much text must consist of `unit` over and over before it counts as a loop. */
function loopLength(unit: string): number {
  if (DRAWING.test(unit)) return 2048
  if ([...unit].length === 1) return /\d/.test(unit) ? 256 : 64
  // A loop can be entered in the middle of a word, so the cell is read from its separator on.
  const cell = (unit + unit).slice(Math.max(0, unit.indexOf(','))).slice(0, unit.length)
  if (CELLS.test(cell) || unit.includes('|')) return Math.max(2048, unit.length * 40)
  return Math.max(320, unit.length * 8)
}

/** Describes the loop that `text` ends in, if it does. */
function findLoopAtEnd(text: string, end: number): string | undefined {
  let shortest = 0
  for (let period = 1; period <= MAX_PERIOD && period * 8 <= end; period++) {
    // A multiple of a harmless period is the same harmless pattern.
    if (shortest > 0 && period % shortest === 0) continue
    let start = end - period
    while (start > 0 && text.charCodeAt(start - 1) === text.charCodeAt(start - 1 + period)) start--
    const length = end - start
    if (length < Math.max(64, period * 8)) continue
    const unit = text.slice(start, start + period)
    if (length >= loopLength(unit)) {
      return `${quote(unit, 60)} repeats ${Math.floor(length / period)} times`
    }
    shortest ||= period
  }
  return undefined
}

const STEP = 32

/** Describes the first loop in `text` that reaches past `from`. */
export function findLoop(text: string, from = 0): string | undefined {
  for (let end = from + STEP; end < text.length; end += STEP) {
    const loop = findLoopAtEnd(text, end)
    if (loop) return loop
  }
  return findLoopAtEnd(text, text.length)
}

type Output = Pick<Reply, 'content' | 'reasoning' | 'calls'>

function fieldsOf({ content, reasoning, calls }: Output): [string, string][] {
  return [
    ['reasoning', reasoning?.text ?? ''],
    ['content', content],
    ...calls.flatMap((call, index): [string, string][] => [
      [`the name of call ${index + 1}`, call.name],
      [`the arguments of call ${index + 1}`, call.arguments],
    ]),
  ]
}

/** More identical calls in one reply than any task asks for. */
const MAX_SAME_CALL = 32
const MAX_CALLS = 1000

/** Watches a growing reply for loops, reading each part of it once. */
export function createDegenerationWatch(): (reply: Output) => string | undefined {
  const checked = new Map<string, number>()
  return (reply) => {
    if (reply.calls.length > MAX_CALLS) return 'it holds over 1,000 calls'
    for (const [field, text] of fieldsOf(reply)) {
      const from = checked.get(field) ?? 0
      if (text.length === from) continue
      checked.set(field, text.length)
      const loop = findLoop(text, from)
      if (loop) return `in ${field}, ${loop}`
    }
    // The last call may still be arriving.
    const recent = reply.calls.slice(-MAX_SAME_CALL - 1, -1)
    const distinct = new Set(recent.map((call) => call.name + call.arguments))
    return recent.length === MAX_SAME_CALL && distinct.size === 1
      ? `the same call repeats ${MAX_SAME_CALL} times`
      : undefined
  }
}

/** Describes a loop in any field of a finished reply. */
export function findDegeneration(reply: Output): string | undefined {
  // A reply that is nothing but one character needs no long run to be nonsense.
  const flat = fieldsOf(reply).find(([, text]) =>
    /^([^\d\s=_*-])\1{15,}$/u.test(text.trim().slice(0, 4096)),
  )
  if (flat) return `in ${flat[0]}, ${quote([...flat[1].trim()][0] ?? '')} is all there is`
  return createDegenerationWatch()(reply)
}
