import { requestOfBody } from '../../src/client/request-of-body.ts'
import type { ToolSpec } from '../../src/client/types.ts'
import { textAt } from '../../src/json.ts'
import type { LogEntry, LogPlace } from '../../src/record/read-log.ts'
import { callsOfReply, type LoggedCall } from '../../src/record/rebuild/read-message.ts'
import { callsBefore, type Identity, turnsOf } from './identify.ts'

/** What is held of one request. Its body stays in the file. */
export interface Entry {
  id: string
  trail: string
  conversation: string
  place: LogPlace
  /** For a session's turn, a fingerprint of the system prompt and the tools that it is given. */
  setting?: string
  messages: number
  /** Rough tokens: of the whole prompt, and of what is not the system prompt or the tools. */
  tokens: number
  ownTokens: number
  offered: readonly string[]
  /** The calls that the log shows in reply, and in the step before. */
  called: Calls
  calledBefore: Calls
  /** Whether the log has the reply itself, and not just the history of a later request. */
  hasReply: boolean
  /** Rough tokens of the logged reply's text. */
  textTokens: number
}

export interface Calls {
  names: readonly string[]
  /** Rough tokens of all their arguments. */
  tokens: number
}

const NO_CALLS: Calls = { names: [], tokens: 0 }

const isSystemTurn = (turn: unknown): boolean =>
  /^(system|developer)$/.test(textAt(turn, 'role') ?? '')
const tokensOf = (characters: number): number => Math.round(characters / 4)
const tokensIn = (value: unknown): number => Math.round(JSON.stringify(value).length / 4.5)

export function createEntryMaker(): (request: LogEntry, identity: Identity) => Entry {
  const lists = new Map<string, string[]>()
  // A million rows name the same few tools.
  function namesOf(named: readonly Pick<ToolSpec, 'name'>[]): string[] {
    const names = named.map(({ name }) => name)
    const key = names.join()
    return lists.get(key) ?? (lists.set(key, names) && names)
  }
  function summarise(calls: readonly LoggedCall[]): Calls {
    const characters = calls.reduce((total, call) => total + call.arguments.length, 0)
    return calls.length > 0 ? { names: namesOf(calls), tokens: tokensOf(characters) } : NO_CALLS
  }
  return (request, { id, trail, conversation }) => {
    const { api, reply, place, turn } = request
    if (turn) {
      const { setting, messages, tools, calls } = turn
      const tokens = tokensOf(turn.characters)
      return {
        id,
        trail,
        conversation,
        place,
        setting,
        messages,
        tokens,
        ownTokens: tokens,
        offered: namesOf(tools),
        called: summarise(calls),
        calledBefore: NO_CALLS,
        hasReply: true,
        textTokens: tokensOf(turn.textCharacters),
      }
    }
    const { body } = request
    const turns = turnsOf(body)
    const head = [body.tools, body.system ?? body.instructions, turns.filter(isSystemTurn)]
    const ownTokens = tokensIn(turns.filter((one) => !isSystemTurn(one)))
    const called = summarise(callsOfReply(reply))
    return {
      id,
      trail,
      conversation,
      place,
      messages: turns.length,
      tokens: tokensIn(head) + ownTokens,
      ownTokens,
      offered: namesOf(requestOfBody(api, body, '').tools ?? []),
      called,
      calledBefore: summarise(callsBefore(body)),
      hasReply: reply !== undefined,
      textTokens: called === NO_CALLS ? tokensOf(textAt(reply, 'content')?.length ?? 0) : 0,
    }
  }
}

/** A reply that the log does not show is taken for a short call or a few sentences. */
const USUAL_REPLY_TOKENS = 80

export const replyTokensOf = ({ called, textTokens }: Entry): number =>
  called.tokens + textTokens || USUAL_REPLY_TOKENS

/** Sorted so that each follows the one whose prompt it continues, which also shows its calls. */
export function inOrder(unsorted: Iterable<Entry>): Entry[] {
  const entries = [...unsorted].sort((a, b) =>
    (a.trail === b.trail ? a.id < b.id : a.trail < b.trail) ? -1 : 1,
  )
  for (const [at, entry] of entries.entries()) {
    const next = entries[at + 1]
    const isContinued = next && next.messages > entry.messages && next.trail.startsWith(entry.trail)
    if (isContinued && !entry.hasReply) entry.called = next.calledBefore
  }
  return entries
}
