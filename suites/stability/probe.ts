import { type Defect, FAIL_CAUSES } from '../../src/causes.ts'
import { findDefect, parseArguments } from '../../src/client/defects.ts'
import { BRIEF_THINKING_TOKENS } from '../../src/client/thinking-switch.ts'
import type { ChatRequest, Exchange } from '../../src/client/types.ts'
import { quote } from '../../src/text/format.ts'
import { getOrder } from './warehouse.ts'

/** A request with one right answer: this code, in the text or in a call of `get_order`. */
export interface CodeProbe {
  request: ChatRequest
  code: string
  within: 'text' | 'call'
}

/** For a request that asks for one code. Its thinking is on, since some faults of state need that. */
export const SHORT_REPLY = { thinking: 'brief', answerTokens: 64 } as const
/** About what such a reply takes. */
export const SHORT_REPLY_TOKENS = BRIEF_THINKING_TOKENS + 10

/** Compares a verdict and never bytes, since a cache hit may lawfully change the wording. */
export function judgeProbe({ code, within }: CodeProbe, exchange: Exchange): Defect | undefined {
  const { content, calls } = exchange.reply
  const called = calls.some(
    (call) => call.name === getOrder.name && String(parseArguments(call)?.order_id) === code,
  )
  // A model that has tools may well look the order up in place of naming it.
  const right = called || (within === 'text' && content.includes(code))
  const said = calls.map((call) => `${call.name} ${call.arguments}`).join(', ') || content
  const wanted = within === 'text' ? code : `a call of ${getOrder.name} with ${code}`
  const wrong: Defect = {
    cause: 'wrong-behaviour',
    message: `expected ${wanted}, but got ${quote(said, 120)}`,
  }
  return findDefect(exchange) ?? (right ? undefined : wrong)
}

const RUN_OF_ONE_CHARACTER = /([^\s\d=_*#~|:+.\u2500-\u259F-])\1{15}/u

/** One character over and over, as NaN logits give. A weak model loops too, but on phrases. */
export function findFlood(exchange: Exchange): Defect | undefined {
  const { content, reasoning, calls } = exchange.reply
  const texts = [content, reasoning?.text ?? '', ...calls.map((call) => call.arguments)]
  if (!texts.some((text) => RUN_OF_ONE_CHARACTER.test(text))) return undefined
  const defect = findDefect(exchange)
  return defect?.cause === 'degenerate-output' ? defect : undefined
}

export function gravest(defects: readonly (Defect | undefined)[]): Defect | undefined {
  const rank = ({ cause }: Defect): number => FAIL_CAUSES.indexOf(cause)
  return defects.filter((defect) => defect !== undefined).sort((a, b) => rank(a) - rank(b))[0]
}
