import type { Message } from '../../../src/client/types.ts'
import { InfraError } from '../../../src/errors.ts'
import { createRandom } from '../../../src/random.ts'
import type { ModelTurn } from '../../../src/run/suite.ts'
import type { Tool } from '../../../src/scenario/tool.ts'
import { formatCount } from '../../../src/text/format.ts'
import { ask, callOf, describeReply } from '../ask.ts'
import { type Probe, violation, wrong } from '../probe.ts'
import { dictation } from './arguments.ts'
import { LONG_FILE, writeFile } from './tools.ts'

const BUDGET = 40
/** Speculative decoding may accept a few tokens past the budget in its last step. */
const OVERSHOOT = 8

function cutOff(id: string, what: string, prompt: string, tools: Tool[], turn: ModelTurn): Probe {
  return {
    id,
    prompt,
    title: `stops ${what} at max_tokens, and says so`,
    play: () => turn,
    async run(send) {
      const { defect, request, reply } = await ask(send, prompt, tools, { maxTokens: BUDGET })
      const used = reply.usage.completionTokens ?? 0
      if (used > request.maxTokens + OVERSHOOT) {
        return violation(`the reply ran to ${used} tokens on a budget of ${request.maxTokens}`)
      }
      // Being cut off is the point. A wrong finish reason shows among the reply's deviations.
      if (defect) return defect.cause === 'truncated' ? undefined : defect
      const ended = `a long task ended with "${reply.finishReason}": ${describeReply(reply)}`
      return used >= request.maxTokens ? violation(`at its budget, ${ended}`) : wrong(ended)
    },
  }
}

const COUNTING = Array.from({ length: 200 }, (_, index) => index + 1).join(', ')
const LONG_CALL = { ...LONG_FILE, path: 'src/copy.js' }

/** Each is at least a token in any vocabulary, and to a gateway that counts by characters. */
const WORDS = 'because between another through against without example country'.split(' ')

function overflowing(window: number): string {
  const random = createRandom('overlong')
  return Array.from({ length: Math.ceil(window * 1.05) + 64 }, () => random.pick(WORDS)).join(' ')
}

const overlong: Probe = {
  id: 'overlong',
  title: 'refuses a prompt that is longer than its window',
  prompt: 'Here is a list of words. Keep it in mind.',
  play: () => ({ content: 'I will.' }),
  async run(send, { server: { facts } }) {
    const window = facts.reportedContextSize ?? facts.contextSize
    if (window === null) return { skipped: 'the window is unknown. Give it with --context-size.' }
    // The bulk is in an old message, so a server that drops those has nothing to prefill.
    const messages: Message[] = [
      { role: 'user', content: overflowing(window), filler: true },
      { role: 'assistant', content: 'Go on.' },
      { role: 'user', content: this.prompt },
    ]
    const counted = await send({ messages, maxTokens: 16 }).then(
      ({ reply }) => reply.usage.promptTokens,
      (error: unknown) => {
        if (isRefusal(error)) return 'refused' as const
        throw error
      },
    )
    if (counted === 'refused') return undefined
    const size = `a prompt of over ${formatCount(window)} tokens`
    if (counted === null && facts.reportedContextSize === null) {
      return { skipped: `it answered ${size}, but tells neither its window nor what it read.` }
    }
    if (counted === null) return violation(`${size} was answered, with no count of what was read`)
    if (counted > window) return { skipped: `it read ${size}, so its window is larger than that.` }
    return violation(`${size} was silently cut to ${formatCount(counted)} and answered`)
  },
}

function isRefusal(error: unknown): boolean {
  if (!(error instanceof InfraError)) return false
  return error.code === 'context-overflow' || [400, 413, 422].includes(error.status ?? 0)
}

export const LIMIT_PROBES: Probe[] = [
  cutOff('max-tokens', 'an answer', 'Count from 1 to 200, with commas between the numbers.', [], {
    content: COUNTING,
  }),
  cutOff('max-tokens-call', 'a call', dictation(writeFile, LONG_CALL), [writeFile], {
    calls: [callOf(writeFile, LONG_CALL)],
  }),
  overlong,
]
