import { Readable } from 'node:stream'
import type { AgentProfile, Need } from '../../../src/agents/profile.ts'
import type { Defect } from '../../../src/causes.ts'
import { textOfParts } from '../../../src/client/draft.ts'
import { readEvents } from '../../../src/client/read-events.ts'
import { namespaceOf } from '../../../src/client/request-of-body.ts'
import { asSent, leakedThinking, THINKING_MARK } from '../../../src/client/thinking.ts'
import type { Exchange, Reply } from '../../../src/client/types.ts'
import { textAt, tryParseJson, valueAt } from '../../../src/json.ts'
import { quote } from '../../../src/text/format.ts'

/** The JSON of each event in a response. One that was not streamed has none. */
export async function eventsOf(response: string): Promise<unknown[]> {
  const events: unknown[] = []
  for await (const batch of readEvents(Readable.from([response]))) {
    if (typeof batch !== 'string') events.push(...batch.map(({ data }) => tryParseJson(data)))
  }
  return events
}

/** The items that a stream of the Responses API finished. */
export function finishedItems(events: readonly unknown[]): unknown[] {
  return events
    .filter((event) => textAt(event, 'type') === 'response.output_item.done')
    .map((event) => valueAt(event, 'item'))
}

export const violation = (message: string, fault?: Defect['fault']): Defect => ({
  cause: 'protocol-violation',
  message,
  fault,
})

/** What in a reply breaks the agent's client, or puts before its user what is not meant for them. */
export function findAgentDefect(
  agent: AgentProfile,
  { request, reply }: Exchange,
  events: readonly unknown[],
): Defect | undefined {
  const { breaksOn, needs } = agent.reader
  if (request.stream && events.length === 0) {
    return violation('a request for a stream was answered with one JSON body', 'deviation framing')
  }
  const fatal = reply.deviations.find(({ kind }) => breaksOn.includes(kind))
  if (fatal) return violation(fatal.message, `deviation ${fatal.kind}`)
  const lack = needs.flatMap((need) => events.flatMap((event) => findLack(need, event) ?? []))[0]
  if (lack) return violation(`${lack}, without which the agent cannot read it`, 'unreadable-reply')
  const lost = request.api === 'responses' && findLostInItems(request.body, reply, events)
  return lost ? violation(lost, 'unreadable-reply') : findStrayText(reply)
}

function findLack(
  { event: type, within, ofType, fields }: Need,
  event: unknown,
): string | undefined {
  const holder = within ? valueAt(event, ...within.split('.')) : event
  const applies = textAt(event, 'type') === type && (!ofType || textAt(holder, 'type') === ofType)
  if (!applies || holder == null) return undefined
  const [path, kind] =
    Object.entries(fields).find(([path, kind]) => {
      const value = valueAt(holder, ...path.split('.'))
      return (Array.isArray(value) ? 'array' : typeof value) !== kind
    }) ?? []
  return path && `${type} has no ${kind} at ${within ? `${within}.` : ''}${path}`
}

/** Agents keep the finished items as the reply, and find a tool by its namespace and its name. */
function findLostInItems(
  body: unknown,
  reply: Reply,
  events: readonly unknown[],
): string | undefined {
  const items = finishedItems(events)
  const ofType = (type: string): unknown[] => items.filter((item) => textAt(item, 'type') === type)
  const kept = ofType('message')
    .map((item) => textOfParts(valueAt(item, 'content')))
    .join('')
  if (reply.content.trim() && !kept.trim()) {
    return 'the answer is in no finished item, so the agent does not keep it'
  }
  for (const call of ofType('function_call')) {
    const name = textAt(call, 'name') ?? ''
    const namespace = namespaceOf(name, body)
    if (namespace && textAt(call, 'namespace') !== namespace) {
      return `the call to ${name} lacks its namespace, so the agent finds no such tool`
    }
  }
  return undefined
}

const SPECIAL_TOKEN = /<[|｜][^\s<>]{1,40}[|｜]>|<\/s>|<(?:eos|pad|(?:start|end)_of_turn)>|<turn\|>/
/** A shorter thought may well be repeated as the answer. */
const LONG_THOUGHT = 24

/** Agents show the answer and the reasoning as they come, also beside a call. */
function findStrayText(reply: Reply): Defect | undefined {
  const { content, reasoning } = asSent(reply)
  const thought = reasoning?.text.trim() ?? ''
  if (leakedThinking(reply) || (thought.length >= LONG_THOUGHT && content.includes(thought))) {
    const message = `the model's thinking is shown as its answer: ${quote(content)}`
    return violation(message, 'deviation reasoning-in-content')
  }
  const places = { answer: content, reasoning: thought }
  for (const [place, text] of Object.entries(places)) {
    if (text.includes('\uFFFD')) {
      return violation(`the ${place} shows a broken character: ${quote(text)}`, 'broken-character')
    }
    const [mark] = text.match(SPECIAL_TOKEN) ?? text.match(THINKING_MARK) ?? []
    if (mark) return violation(`the ${place} shows the mark ${mark}: ${quote(text)}`, 'stray-marks')
  }
  return undefined
}
