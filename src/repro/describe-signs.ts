import { describeCalls } from '../client/describe-reply.ts'
import type { Sign } from '../run/sign.ts'
import { formatCount, formatDuration, plural, quote, shorten } from '../text/format.ts'

const WITHOUT_DEFECT: Record<string, string> = {
  'degenerate-output': 'Readable output that ends by itself.',
  'tool-parser-error': "The server's tool parser reads what the model wrote.",
  truncated: 'The reply ends within its output budget.',
  'leaked-tool-call': 'A tool call comes back as a call, with none of its markup in the text.',
  'malformed-arguments': "A call's arguments are one valid JSON object.",
  'empty-answer': 'The reply holds text or a call.',
  'finish-reason': 'The finish reason says why the reply ended.',
  'reasoning-in-content': 'Reasoning comes apart from the answer.',
  'over-budget': 'The reply stops at its output budget.',
  'wrong-usage': 'The usage counts the prompt and the output.',
}

/** What a sound server does in place of each sign. */
export function describeSigns(signs: readonly Sign[]): string {
  return [...new Set(signs.map(describeSign))].slice(-6).join('\n  ')
}

function describeSign(sign: Sign): string {
  switch (sign.is) {
    case 'defect':
      return WITHOUT_DEFECT[sign.kind] ?? `A reply without the wire defect ${sign.kind}.`
    case 'refused':
      return 'HTTP 200 and a reply.'
    case 'answered':
      return 'The request is refused.'
    case 'broken':
      return 'The reply runs to its end, and the server stays up.'
    case 'slow':
      return `${sign.silent ? 'No silence of' : 'A whole reply within'} ${formatDuration(sign.seconds * 1000)}.`
    case 'still-running':
      return `No request is running ${formatDuration(sign.seconds * 1000)} after the last client has gone.`
    case 'cache-miss':
      return `At least ${formatCount(Math.round(sign.min))} prompt tokens come from the cache.`
    case 'other-calls':
      return sign.calls.length > 0 ? `Exactly ${describeCalls(sign.calls)}.` : 'No call.'
    case 'ignored':
      return "The reply keeps to the request's fields."
    case 'other-text':
      return `The answer ${quote(sign.text)}.`
    case 'lacks':
      return `The reply holds ${sign.texts.map((text) => quote(text)).join(', then ')}.`
    case 'holds':
      return `The reply does not hold ${quote(sign.text)}${sign.times ? ` ${sign.times} times` : ''}.`
    case 'same':
      return 'Other replies than the wrong ones that ISSUE.md quotes.'
    case 'call-count':
      return sign.max === undefined
        ? `At least ${plural(sign.min, 'call')}${sign.name ? `, and only of ${shorten(sign.name, 80)}` : ''}.`
        : `At most ${plural(sign.max, 'call')}.`
    case 'off-format':
      return "The answer is JSON of the request's response format."
    case 'off-schema':
      return 'Each call names a tool on offer, and fits its schema.'
    case 'prompt-tokens': {
      if (sign.min < 0) return 'The usage counts fewer prompt tokens than for the request before.'
      const [min, max] = [sign.min, sign.max ?? 0].map((bound) => formatCount(Math.round(bound)))
      const range =
        sign.max === undefined ? `at least ${min}` : min === max ? min : `${min} to ${max}`
      return `The usage counts ${range} ${sign.added ? 'more prompt tokens than for the request before' : 'prompt tokens'}.`
    }
    case 'probabilities':
      return `The likeliest first tokens have probabilities near ${sign.good[0]?.slice(0, 3).join(', ')}.`
  }
}
