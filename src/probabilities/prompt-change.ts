import { diffWords } from 'diff'
import type { PackedReply, Probabilities } from '../run/sections/probabilities.ts'
import { plural, quote } from '../text/format.ts'

const DATE_PART = String.raw`(?:\d{1,2}(?:st|nd|rd|th)?|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*)`
const BETWEEN = '[ ,./:T年月日-]{1,2}'
/** A year, with whatever day, month, weekday and time stand around it. */
const DATE = new RegExp(
  String.raw`\b(?:${DATE_PART}${BETWEEN}){0,3}20\d\d(?:${BETWEEN}${DATE_PART}){0,6}`,
  'gi',
)

export const datesIn = (template: string): string[] => template.match(DATE) ?? []

/** Whether two renderings of one conversation differ, and only in a date. */
export function differsByDate(before: string | undefined, after: string | undefined): boolean {
  if (!before || !after || before === after) return false
  return before.replace(DATE, '') === after.replace(DATE, '')
}

type Prompted = Pick<Probabilities, 'template' | 'replies'>

/** Says how the same messages became another prompt, if they did. */
export function describePromptChange(before: Prompted, after: Prompted): string | undefined {
  if (differsByDate(before.template, after.template)) {
    return "the chat template writes the day's date, which has changed"
  }
  const counted = describeCounts(before.replies, after.replies)
  if (!before.template || !after.template || before.template === after.template) return counted
  const changes = diffWords(before.template, after.template)
  const words = (['added', 'removed'] as const).flatMap((kind) => {
    const text = changes.flatMap((change) => (change[kind] ? change.value.trim() : [])).join(' ')
    return text ? `it ${kind} ${quote(text, 80)}` : []
  })
  return `the chat template changed: ${words.join(' and ') || 'its white space differs'}`
}

/** A template adds the same number of tokens to every prompt. A tokenizer treats each differently. */
function describeCounts(
  before: readonly PackedReply[],
  after: readonly PackedReply[],
): string | undefined {
  const changes = after.flatMap(({ promptTokens }, at) => {
    const earlier = before[at]?.promptTokens
    return promptTokens && earlier ? promptTokens - earlier : []
  })
  const changed = changes.filter((change) => change !== 0)
  const [first] = changed
  if (first === undefined) return undefined
  if (changes.every((change) => change === first)) {
    const way = first > 0 ? 'longer' : 'shorter'
    return `the chat template changed: every prompt is ${plural(Math.abs(first), 'token')} ${way}`
  }
  return `the tokenizer changed: ${changed.length} of ${changes.length} prompts count differently, each by its own amount`
}
