import { allEnded } from '../../../src/all-ended.ts'
import {
  type ErrorCause,
  type FailCause,
  type FaultKind,
  MEANING_OF_CAUSE,
} from '../../../src/causes.ts'
import type { SendOptions } from '../../../src/client/client.ts'
import { findDefect } from '../../../src/client/defects.ts'
import type { ChatRequest, Exchange } from '../../../src/client/types.ts'
import { InfraError } from '../../../src/errors.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import type { Sign } from '../../../src/run/sign.ts'
import { quote } from '../../../src/text/format.ts'
import { NO_IMAGES } from '../../docvqa/ask.ts'
import { findFlood } from '../../stability/probe.ts'
import { ASK, user, visibleText } from './questions.ts'

export type Trouble = (
  | { outcome: 'fail'; cause: FailCause }
  | { outcome: 'error'; cause: ErrorCause }
) & {
  message: string
  fault?: FaultKind
  /** No model could have caused it, and no sound server would. */
  isServers: boolean
  /** What happened, for a headline, where the cause alone says too little. */
  effect?: string
  /** Absent when `repro.sh` has no way to check it. */
  sign?: Sign
}

export interface Attempt {
  sent?: SentRequest
  exchange?: Exchange
  trouble?: Trouble
}

/** Sends a request whose reply must hold each of `expected`. A failure is returned, not thrown. */
export async function attempt(
  context: CaseContext,
  request: ChatRequest,
  expected: readonly string[],
  options: SendOptions = {},
): Promise<Attempt> {
  let sent: SentRequest | undefined
  const onRequest: SendOptions['onRequest'] = ({ url, body }) => {
    sent = { url, body }
  }
  try {
    const exchange = await context.send(request, { ...options, onRequest })
    return { sent, exchange, trouble: findTrouble(exchange, expected) }
  } catch (error) {
    if (error instanceof InfraError) return { sent, trouble: troubleOfError(error) }
    if (options.signal?.aborted && !context.signal.aborted) return { sent }
    throw error
  }
}

function findTrouble(exchange: Exchange, expected: readonly string[]): Trouble | undefined {
  const said = visibleText(exchange)
  const flood = findFlood(exchange)
  if (!flood && expected.every((text) => said.includes(text))) return undefined
  const defect = flood ?? findDefect(exchange)
  if (!defect) return lacking(expected, said)
  const sign: Sign = { is: 'defect', kind: defect.cause }
  return { outcome: 'fail', ...defect, isServers: flood !== undefined, sign }
}

export function lacking(expected: readonly string[], said: string): Trouble {
  return {
    outcome: 'fail',
    cause: 'wrong-behaviour',
    effect: 'Answers go wrong',
    message: `expected ${expected.join(' and ')}, but got ${quote(said, 120)}`,
    isServers: false,
    sign: { is: 'lacks', texts: [...expected] },
  }
}

/** A server may refuse what it does not offer. Only a baseline can show that it used to. */
export function troubleOfError({ code, message, status }: InfraError): Trouble {
  const isRefusal = (status !== undefined && status < 500) || NO_IMAGES.test(message)
  const sign: Sign = status ? { is: 'refused', status, words: message } : { is: 'broken' }
  const isServers = !isRefusal && code !== 'context-overflow'
  return { outcome: 'error', cause: code, message, isServers, sign }
}

export interface Blame {
  trouble: Trouble
  /** What sets it off, as the end of a sentence. Absent when any request shows it. */
  trigger?: string
  /** The baseline shows that this worked. */
  workedBefore: boolean
  /** The fewest requests that show it. */
  requests: readonly SentRequest[]
}

/** The verdict on a trouble that has been shown to be the server's. */
export async function blame(context: CaseContext, found: Blame): Promise<Verdict> {
  const { trouble, trigger, workedBefore, requests } = found
  const { isServers: _, sign: __, effect = MEANING_OF_CAUSE[trouble.cause], ...verdict } = trouble
  if (trouble.outcome === 'error' && (await failsAnyway(context))) return verdict
  if (workedBefore) context.baseline.regressed('it worked in the baseline, and now fails each time')
  context.leaveRepro({ requests, got: trouble.message })
  if (!trigger || verdict.fault === 'cross-talk') return verdict
  // It was measured, and so is a failure that a baseline can hold, even where it came as an error.
  const cause = verdict.outcome === 'fail' ? verdict.cause : 'protocol-violation'
  return { outcome: 'fail', cause, message: verdict.message, finding: `${effect} ${trigger}` }
}

/** Enough to meet, 99 times in 100, an outage that takes one request in fourteen. */
const [CONTROL_WAVES, CONTROLS_AT_ONCE] = [8, 8]

/** Whether plain requests err too. An error is then an outage, whatever request it struck. */
async function failsAnyway(context: CaseContext): Promise<boolean> {
  const request: ChatRequest = { messages: [user(ASK.echo('40417'))], ...SHORT_ANSWER }
  for (let wave = 0; wave < CONTROL_WAVES; wave++) {
    const sent = Array.from({ length: CONTROLS_AT_ONCE }, () => attempt(context, request, []))
    if ((await allEnded(sent)).some(({ trouble }) => trouble?.outcome === 'error')) return true
  }
  return false
}

/** The request as evidence, with what in its reply shows the trouble. */
export function withSign({ sent, trouble }: Attempt): SentRequest[] {
  return sent ? [{ ...sent, signs: trouble?.sign && [trouble.sign] }] : []
}

/** What is wrong with the server as a whole, if two plain requests both show something. */
export async function checkPlainRequests(context: CaseContext): Promise<Attempt | undefined> {
  let last: Attempt | undefined
  for (const code of ['40417', '73918']) {
    const request: ChatRequest = { messages: [user(ASK.echo(code))], ...SHORT_ANSWER }
    last = await attempt(context, request, [code])
    if (!last.trouble?.isServers) return undefined
  }
  return last
}

export const SHORT_ANSWER = { thinking: 'off', answerTokens: 16 } as const
