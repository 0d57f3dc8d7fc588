import { describeReply } from '../../../src/client/describe-reply.ts'
import type { Message, Reply } from '../../../src/client/types.ts'
import { writeCall } from '../../../src/dictation/compare-calls.ts'
import { TOOL_RESULT } from '../../../src/dictation/features/tool-histories.ts'
import { TWO_CALLS } from '../../../src/dictation/features/tools.ts'
import { quote } from '../../../src/text/format.ts'
import { type Asked, ask, callOf, expectCalls } from '../ask.ts'
import { type ProtocolProbe, violation, wrong } from '../probe.ts'
import { getWeather } from './tools.ts'

/** The conversation with a reply added, and the same result for each of its calls. */
export function withReply(history: readonly Message[], reply: Reply, result: string): Message[] {
  const { content, reasoning, calls, extra } = reply
  return [
    ...history,
    { role: 'assistant', content, reasoning, calls, extra },
    ...calls.map(({ id }): Message => ({ role: 'tool', callId: id, content: result })),
  ]
}

const BOTH = ['Paris', 'Tokyo'].map((city) => callOf(getWeather, { city }))

export const parallel: ProtocolProbe = {
  id: 'parallel',
  title: 'makes two calls in one reply, each with its own id and index',
  prompt: 'Get the weather in Paris and in Tokyo. Make both calls now, in this one reply.',
  shapes: [{ task: 'call', features: [TWO_CALLS] }],
  thinking: 'brief',
  replyTokens: 20,
  play: () => ({ calls: BOTH.map(writeCall) }),
  async run(send) {
    return expectCalls(await ask(send, this.prompt, [getWeather]), BOTH)
  },
}

const FOLLOW_UP = 'Thanks. Now get the weather in Lima.'

export const turns: ProtocolProbe = {
  id: 'turns',
  title: 'reads a result on the second turn, and calls again on the third',
  prompt: 'Get the weather in Oslo, then tell me the temperature.',
  shapes: (['recall', 'call'] as const).map((task) => ({ task, features: [TOOL_RESULT] })),
  thinking: 'brief',
  requests: 3,
  replyTokens: 35,
  play({ messages }) {
    const last = messages.at(-1)
    if (last?.role === 'tool') return { content: `In Oslo: ${last.content}` }
    const city = last?.content === FOLLOW_UP ? 'Lima' : 'Oslo'
    return {
      reasoning: `I need ${city}'s weather.`,
      calls: [writeCall(callOf(getWeather, { city }))],
    }
  },
  async run(send) {
    const steps = [
      (asked: Asked) => expectCalls(asked, [callOf(getWeather, { city: 'Oslo' })]),
      ({ defect, reply }: Asked) =>
        defect ??
        (reply.calls.length === 0 && reply.content.includes('23')
          ? undefined
          : wrong(
              `expected an answer with the tool's 23 degrees, but got ${describeReply(reply)}`,
            )),
      (asked: Asked) => expectCalls(asked, [callOf(getWeather, { city: 'Lima' })]),
    ]
    let messages: Message[] = [{ role: 'user', content: this.prompt }]
    for (const [index, check] of steps.entries()) {
      const asked = await ask(send, '', [getWeather], { messages })
      const { reply } = asked
      const found = check(asked)
      if (found) return { ...found, message: `on turn ${index + 1}, ${found.message}` }
      messages = withReply(messages, reply, '{"celsius":23}')
      if (reply.calls.length === 0) messages.push({ role: 'user', content: FOLLOW_UP })
    }
    return undefined
  },
}

export const answer: ProtocolProbe = {
  id: 'answer',
  title: 'ends a plain answer with "stop"',
  prompt: 'Reply with the one word: ready',
  shapes: [{ task: 'say', features: [] }],
  thinking: 'brief',
  replyTokens: 2,
  play: () => ({ content: 'ready' }),
  async run(send) {
    const { defect, reply } = await ask(send, this.prompt)
    if (defect || reply.finishReason === 'stop') return defect
    return violation(
      `a plain answer ended with ${quote(String(reply.finishReason))}, not "stop"`,
      'deviation finish-reason',
    )
  },
}

export const usage: ProtocolProbe = {
  id: 'usage',
  title: 'counts tokens, the same streamed or not and with a warm cache',
  prompt: 'What is the capital of France? Answer in one word, with no explanation.',
  shapes: [{ task: 'say', features: [] }],
  requests: 2,
  replyTokens: 4,
  play: () => ({ content: 'Paris' }),
  async run(send) {
    const { defect, request, reply } = await ask(send, this.prompt)
    const { promptTokens, completionTokens, cachedTokens } = reply.usage
    if (defect) return defect
    if (!promptTokens || !completionTokens) {
      return violation(
        `the reply gave no count of ${promptTokens ? 'output' : 'prompt'} tokens`,
        'missing-usage',
      )
    }
    if ((cachedTokens ?? 0) > promptTokens) {
      return violation(
        `${cachedTokens} tokens were cached, of a prompt of ${promptTokens}`,
        'wrong-usage',
      )
    }
    const again = await ask(send, this.prompt, [], { stream: !request.stream })
    const recount = again.reply.usage.promptTokens ?? promptTokens
    if (recount === promptTokens) return undefined
    const mode = request.stream ? 'not streamed' : 'streamed'
    return violation(
      `one prompt counted ${promptTokens} tokens, and then ${recount} when ${mode}`,
      'wrong-usage',
    )
  },
}
