import { asSent, THINKING_MARK } from '../../../src/client/thinking.ts'
import type { Message } from '../../../src/client/types.ts'
import { writeCall } from '../../../src/dictation/compare-calls.ts'
import { formatCount, quote } from '../../../src/text/format.ts'
import { ask, callOf, expectCalls } from '../ask.ts'
import { type ProtocolProbe, violation } from '../probe.ts'
import { withReply } from './conversation.ts'
import { getWeather } from './tools.ts'

const NO_REASONING = { skipped: 'the model sent no reasoning.' }
const CALLS = [callOf(getWeather, { city: 'Ottawa' })]

const apart: ProtocolProbe = {
  id: 'reasoning',
  title: 'keeps reasoning out of the content and the calls',
  prompt: 'Get the weather in the capital of Canada, which is Ottawa.',
  thinking: 'own',
  replyTokens: 10,
  play: () => ({
    reasoning:
      'I could write <tool_call>{"name": "get_weather", "arguments": {"city": "Toronto"}}' +
      '</tool_call>, but the capital is Ottawa.',
    calls: CALLS.map(writeCall),
  }),
  async run(send) {
    const asked = await ask(send, this.prompt, [getWeather])
    const { defect, reply } = asked
    const { content } = asSent(reply)
    const at = content.search(THINKING_MARK)
    if (at >= 0 && defect?.cause !== 'degenerate-output' && defect?.cause !== 'truncated') {
      const found = quote(content.slice(at), 80)
      return violation(
        `content holds reasoning (${found}). Check the server's reasoning parser.`,
        'deviation reasoning-in-content',
      )
    }
    if (defect) return defect
    return reply.reasoning ? expectCalls(asked, CALLS) : NO_REASONING
  },
}

/** No tokenizer packs more than this into a token of prose. */
const CHARACTERS_PER_TOKEN = 12

// Templates keep reasoning only since the last user message, so this stays inside one tool loop.
const replayed: ProtocolProbe = {
  id: 'reasoning-replay',
  title: 'puts replayed reasoning into the prompt',
  prompt: 'Think about which tool fits, then get the weather in Ottawa.',
  thinking: 'own',
  requests: 3,
  replyTokens: 12,
  play: ({ messages }) =>
    messages.at(-1)?.role === 'tool'
      ? { content: 'It is 4 degrees.' }
      : {
          reasoning: 'The user wants the weather, and get_weather gives that.',
          calls: CALLS.map(writeCall),
        },
  async run(send) {
    const asked = await ask(send, this.prompt, [getWeather])
    const { defect, reply } = asked
    const thought = asSent(reply).reasoning?.text.trim()
    if (defect) return defect
    if (!thought) return NO_REASONING
    if (reply.calls.length === 0) return expectCalls(asked, CALLS)

    const question: Message[] = [{ role: 'user', content: this.prompt }]
    const count = async (reasoning: typeof reply.reasoning): Promise<number | null> => {
      const messages = withReply(question, { ...reply, reasoning }, '{"celsius":4}')
      return (await send({ messages, tools: [getWeather.spec()] }, { countOnly: true })).reply.usage
        .promptTokens
    }
    const [kept, dropped] = [await count(reply.reasoning), await count(undefined)]
    if (kept === null || dropped === null) {
      return violation('the server gave no prompt count to compare.', 'missing-usage')
    }
    if (kept - dropped >= thought.length / CHARACTERS_PER_TOKEN) return undefined
    return violation(
      `the prompt counts ${formatCount(kept)} tokens with ${formatCount(thought.length)} characters ` +
        `of reasoning and ${formatCount(dropped)} without, so the template or a proxy drops it`,
      'dropped-reasoning',
    )
  },
}

export const REASONING_PROBES: ProtocolProbe[] = [apart, replayed]
