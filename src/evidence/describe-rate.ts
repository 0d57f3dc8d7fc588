import { MEANING_OF_CAUSE } from '../causes.ts'
import { type Condition, type Conditions, DEEP_TOKENS } from '../run/reply-conditions.ts'
import type { Tally } from '../stats/worse.ts'
import { formatCount } from '../text/format.ts'
import {
  dimensionsOf,
  isCallDefect,
  type Replies,
  tallyOpposite,
  tallyUnder,
  WRONG_VALUE,
} from './tally.ts'

const DEEP = `${formatCount(DEEP_TOKENS)} tokens`

/** Each condition as it follows "calls", and the replies that lack it. */
const WORDS: Record<Condition, [under: string, others: string]> = {
  call: ['where a tool is called', 'text answers'],
  text: ['where the answer is text', 'calls'],
  cached: ['on a cached prefix', 'cold ones'],
  cold: ['on an uncached prompt', 'cached ones'],
  shallow: [`in a prompt of under ${DEEP}`, 'deeper ones'],
  deep: [`in a prompt of over ${DEEP}`, 'shorter ones'],
  company: ['beside other requests', 'sent alone'],
  alone: ['with no other request in flight', 'sent beside others'],
  streamed: ['when streamed', 'unstreamed ones'],
  unstreamed: ['when not streamed', 'streamed ones'],
  chat: ['on Chat Completions', 'on other APIs'],
  messages: ['on the Messages API', 'on other APIs'],
  responses: ['on the Responses API', 'on other APIs'],
  'no-thinking': ['with thinking off', 'with thinking on'],
  thinking: ['with thinking on', 'with thinking off'],
  greedy: ['at temperature 0', 'sampled ones'],
  sampled: ['when sampled', 'at temperature 0'],
  'after-user': ["after a user's message", 'after a tool result'],
  'after-tool': ['after a tool result', "after a user's message"],
}

const VERBS: Record<string, string> = {
  'leaked-tool-call': 'leak',
  'degenerate-output': 'degenerate',
  'tool-parser-error': 'make the parser fail',
  'malformed-arguments': 'have broken arguments',
  'schema-violation': 'name no tool on offer',
  'empty-answer': 'come back empty',
  truncated: 'end early',
  'broken-character': 'hold a broken character',
  [WRONG_VALUE]: 'get a simple value wrong',
}

const HEADLINES: Record<string, string> = {
  ...MEANING_OF_CAUSE,
  'broken-character': 'Text had broken characters (U+FFFD)',
  [WRONG_VALUE]: 'Simple values came back wrong',
}

interface Rate {
  kind: string
  conditions: Conditions
  now: Replies
  baseline: Tally
}

/** Such as "9 of 60 calls on a cached prefix leak. None of 60 cold ones does, and none of 410 in the baseline." */
export function describeRate({ kind, conditions, now, baseline }: Rate): string {
  const dimensions = dimensionsOf(conditions)
  const words = dimensions.map((dimension) => WORDS[conditions[dimension] as Condition])
  const where = words.map(([under]) => ` ${under}`).join(' and')
  const headline = HEADLINES[kind] ?? `The server broke the API's contract (${kind})`
  const seen = `${share(tallyUnder(now, kind, conditions))} ${isCallDefect(kind) ? 'calls' : 'replies'}`
  const verb = VERBS[kind] ?? 'show it'
  const opposites = dimensions.map((dimension, at) => {
    const tally = tallyOpposite(now, kind, conditions, dimension)
    return `${share(tally)} ${words[at]?.[1]} ${tally.bad > 1 ? 'do' : 'does'}`
  })
  const past = `${share(baseline)} in the baseline${opposites.length > 0 ? '' : ' did'}`
  const controls = [...opposites, ...(baseline.tries > 0 ? [past] : [])]
    .map((clause, at, all) => (at > 0 && at === all.length - 1 ? `and ${clause}` : clause))
    .join(', ')
  return [
    `${headline}${where ? `, only${where}` : ''}.`,
    where.startsWith(' when ') ? `${seen} ${verb}${where}.` : `${seen}${where} ${verb}.`,
    controls.replace(/^n/, 'N').concat('.'),
  ].join(' ')
}

function share({ bad, tries }: Tally): string {
  return `${bad === 0 ? 'none' : formatCount(bad)} of ${formatCount(tries)}`
}
