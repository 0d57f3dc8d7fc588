import { z } from 'zod'
import type { ChatRequest, Message, Reply } from '../client/types.ts'
import type { Random } from '../random.ts'
import type { Conditions } from '../run/reply-conditions.ts'
import type { ModelTurn, Player } from '../run/suite.ts'
import { defineTool } from '../scenario/tool.ts'

// A follow-up's request. It is as easy and as short as a task can be, so that a sound server gets
// it right, and hundreds of them take a minute or two.

const findParcel = defineTool({
  name: 'find_parcel',
  description: 'Tells where a parcel is.',
  parameters: z.object({ code: z.string() }),
})

const SYSTEM: Message = { role: 'system', content: 'You track parcels. Be brief.' }
const ANSWER_TOKENS = 48
const SAMPLED_TEMPERATURE = 0.7

const drawCode = (random: Random): string => `KX${random.int(100_000, 999_999)}`

const callOf = (code: string) => ({ name: findParcel.name, arguments: JSON.stringify({ code }) })

/** Each has a code of its own, since a greedy model would answer the same request in the same way. */
export function probeRequest(
  conditions: Conditions,
  filler: readonly Message[],
  random: Random,
): ChatRequest {
  const { answer, turn, delivery, api, reasoning, sampling } = conditions
  const [code, earlier] = [drawCode(random), drawCode(random)]
  const lookUp = (one: string): string => `Use find_parcel to look up the parcel ${one}.`
  const task = answer === 'text' ? `Reply with the code ${code} and nothing else.` : lookUp(code)
  const turns: Message[] =
    turn === 'after-tool'
      ? [
          { role: 'user', content: `${lookUp(earlier)} Then do what its result says.` },
          { role: 'assistant', content: '', calls: [{ id: 'call00001', ...callOf(earlier) }] },
          { role: 'tool', callId: 'call00001', content: `That parcel has a new code. ${task}` },
        ]
      : [{ role: 'user', content: task }]
  const temperature = sampling === 'sampled' ? SAMPLED_TEMPERATURE : 0
  return {
    messages: [SYSTEM, ...filler, ...turns],
    tools: [findParcel.spec()],
    api,
    stream: delivery && delivery === 'streamed',
    thinking: reasoning === 'thinking' ? 'brief' : 'off',
    answerTokens: ANSWER_TOKENS,
    extraBody: sampling && { temperature },
  }
}

const TASK =
  /(find_parcel to look up the parcel|Reply with the code) (KX\d{6})(\.| and nothing else\.)$/

function taskOf({ messages }: ChatRequest): { code: string; isCall: boolean } | undefined {
  const last = messages.at(-1)?.content
  const [, verb, code] = TASK.exec(typeof last === 'string' ? last.slice(-80) : '') ?? []
  return verb && code ? { code, isCall: verb.startsWith(findParcel.name) } : undefined
}

/** What a probe asked for, and whether the reply has it. */
export function gradeProbe(
  request: ChatRequest,
  { calls, content }: Reply,
): { answer: Conditions['answer']; isRight: boolean } | undefined {
  const task = taskOf(request)
  if (!task) return undefined
  const called = calls.some((call) => call.arguments.includes(`"${task.code}"`))
  // A model that has the tool may well look a code up in place of naming it.
  const isRight = called || (!task.isCall && content.includes(task.code))
  return { answer: task.isCall || calls.length > 0 ? 'call' : 'text', isRight }
}

export const playProbe: Player = (request): ModelTurn | undefined => {
  const task = taskOf(request)
  return task && (task.isCall ? { calls: [callOf(task.code)] } : { content: task.code })
}
