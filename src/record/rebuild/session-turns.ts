import { hash } from 'node:crypto'
import { PROFILES } from '../../agents/index.ts'
import type { AgentName } from '../../agents/names.ts'
import type { Api, ToolSpec } from '../../client/types.ts'
import { digest } from '../../digest.ts'
import type { LinePlace } from '../../files/read-lines.ts'
import { listAt } from '../../json.ts'
import type { LoggedRequest } from '../log-format.ts'
import {
  awaitsReply,
  historyOf,
  messagesOf,
  type SessionMessage,
  type SessionTree,
} from './conversation.ts'
import { encodeBody } from './encode-body.ts'
import { toolsFor } from './infer-tools.ts'
import { PICTURES_NOTE } from './read-generation.ts'
import { type LoggedCall, PICTURE } from './read-message.ts'

/**
 * What is known of a session's turn without building its body. A session repeats its history in each
 * request, so building them all would take time by the square of its length.
 */
export interface SessionTurn {
  /** Of the history alone, in hexadecimal. */
  hash: string
  /** The same for all turns that share their first request. */
  conversation: string
  /** Of the system prompt and the tools, which did not come from the log. */
  setting: string
  tools: readonly ToolSpec[]
  messages: number
  characters: number
  calls: readonly LoggedCall[]
  textCharacters: number
}

type HistorySoFar = Pick<SessionTurn, 'hash' | 'messages' | 'characters'> & {
  conversation?: string
}

/** Each turn of the model as a request, whose body is built when it is asked for. */
export function* turnsOfSession(
  conversation: SessionTree,
  agent: AgentName,
  chosenApi?: Api,
): Generator<LoggedRequest & { place: LinePlace; turn: SessionTurn }> {
  const profile = PROFILES[agent]
  const api = chosenApi ?? profile.api
  const system = conversation.system ?? profile.system
  const lacking = conversation.system ? 'the tools' : 'the system prompt and the tools'
  const notes = [
    `The logs of ${profile.title} lack ${lacking}, so those come from our profile of it and from the calls in the logs.`,
  ]
  // Codex offers it to every server, so a server that refuses it cannot serve Codex.
  const others = api === profile.api ? profile.otherTools : undefined
  const webSearch = others?.filter(({ type }) => type === 'web_search') ?? []
  const start: HistorySoFar = { hash: agent, messages: 0, characters: 0 }
  const trails = new Map<SessionMessage | undefined, HistorySoFar>()
  const offer = (tools: readonly ToolSpec[]) => {
    const text = JSON.stringify([api, system, tools])
    return { tools, setting: digest(text), characters: text.length }
  }
  let offered = offer(profile.tools)

  for (const step of conversation.steps) {
    const { parent, role, text, thinking, calls, place } = step
    const before = trails.get(parent) ?? start
    const texts = [role, text, thinking, ...calls.flatMap((c) => [c.name, c.arguments, c.result])]
    const own = texts.join('\0')
    const isFirstReply = role === 'assistant' && parent?.role === 'user'
    const opening = before.conversation ?? (isFirstReply ? before.hash : undefined)
    trails.set(step, {
      hash: hash('sha256', before.hash + own),
      conversation: opening,
      messages: before.messages + 1 + calls.length,
      characters: before.characters + own.length,
    })
    if (notes.length === 1 && own.includes(PICTURE)) notes.push(PICTURES_NOTE)
    // Later calls are not looked at, so a session that goes on leaves its earlier turns as they were.
    const tools = toolsFor(calls, offered.tools)
    if (tools !== offered.tools) offered = offer(tools)

    const isAnswer = role === 'assistant' && (text !== '' || calls.length > 0)
    if (!isAnswer || !place || !opening || !awaitsReply(parent)) continue
    yield {
      api,
      get body() {
        const body = encodeBody(api, { messages: messagesOf(system, historyOf(parent)), tools })
        return { ...body, tools: [...listAt(body, 'tools'), ...webSearch] }
      },
      isRebuilt: true,
      notes,
      place,
      turn: {
        ...before,
        conversation: opening,
        setting: offered.setting,
        tools,
        characters: before.characters + offered.characters,
        calls,
        textCharacters: text.length,
      },
    }
  }
}
