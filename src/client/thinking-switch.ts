import { InfraError } from '../errors.ts'
import type { Api, ChatRequest, Exchange } from './types.ts'

type Body = Record<string, unknown>
type Thinking = ChatRequest['thinking']

/** Enough to open and close the thinking, which is what parsers and grammars trip over. */
export const BRIEF_THINKING_TOKENS = 8
/** Far more than brief thinking comes to, even with words that a server adds to close it. */
const LONG_THINKING_BYTES = 320
/** What a budget that is sized to an answer allows besides: any thinking that is not long. */
export const THINKING_ROOM_TOKENS = LONG_THINKING_BYTES / 2

export interface ThinkingFields {
  /** Body fields that turn thinking off. */
  noThink: Record<Api, Body>
  /** The field that caps thinking, in tokens. Engines read it on Chat Completions alone. */
  thinkingBudgetField?: string
}

/** How a request's thinking is held back on this server. */
export interface Restraint {
  api: Api
  /** Absent when the server refuses every switch. */
  thinking: Thinking
  fields: Body
  /** Whether thinking can be expected to stay short. */
  holds: boolean
}

export interface ThinkingSwitch {
  /** The nearest to `wanted` that is left once the `refused` switches are ruled out. */
  choose(api: Api, wanted: Thinking, refused?: readonly Thinking[]): Restraint
  /** Whether `error` may be a refusal of the switch itself. */
  mayBeRefused(restraint: Restraint, error: unknown): boolean
  /** Learns from a reply that came once `refused` were left out. False if it thought at length. */
  learn(restraint: Restraint, exchange: Exchange, refused: readonly Thinking[]): boolean
}

/** Finds out, from the run's own requests, which switches a server takes and obeys. */
export function createThinkingSwitch(dialect: ThinkingFields): ThinkingSwitch {
  const known = new Map<`${Api} ${Thinking}`, 'taken' | 'ignored' | 'refused'>()
  return {
    choose(api, wanted, refused = []) {
      const stateOf = (thinking: Thinking): string =>
        refused.includes(thinking) ? 'refused' : (known.get(`${api} ${thinking}`) ?? 'taken')
      const field = api === 'chat' && dialect.thinkingBudgetField
      if (wanted === 'brief' && field && stateOf('brief') === 'taken') {
        return { api, thinking: 'brief', fields: { [field]: BRIEF_THINKING_TOKENS }, holds: true }
      }
      if (!wanted || stateOf('off') === 'refused') {
        return { api, thinking: undefined, fields: {}, holds: false }
      }
      const holds = stateOf('off') === 'taken'
      return { api, thinking: 'off', fields: dialect.noThink[api], holds }
    },
    mayBeRefused({ api, thinking, fields }, error) {
      if (!thinking || !(error instanceof InfraError) || error.code === 'context-overflow') {
        return false
      }
      const state = known.get(`${api} ${thinking}`)
      if (state && state !== 'refused') return false
      // vLLM checks the field late, so its refusal may come inside a stream, with no status.
      const isNamed = Object.keys(fields).some((field) => error.message.includes(field))
      return isNamed || (!error.permanent && [400, 422].includes(error.status ?? 0))
    },
    learn({ api, thinking }, { reply }, refused) {
      for (const one of refused) known.set(`${api} ${one}`, 'refused')
      const isShort = Buffer.byteLength(reply.reasoning?.text ?? '') <= LONG_THINKING_BYTES
      if (!isShort) known.set(`${api} ${thinking}`, 'ignored')
      else if (!known.has(`${api} ${thinking}`)) known.set(`${api} ${thinking}`, 'taken')
      return isShort
    },
  }
}
