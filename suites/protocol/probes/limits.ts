import { describeReply } from '../../../src/client/describe-reply.ts'
import { findCallMarkup, spellsCall } from '../../../src/client/leaks.ts'
import type { Message } from '../../../src/client/types.ts'
import { writeCall } from '../../../src/dictation/compare-calls.ts'
import { InfraError } from '../../../src/errors.ts'
import { createRandom } from '../../../src/random.ts'
import { formatCount } from '../../../src/text/format.ts'
import { type Asked, ask, callOf } from '../ask.ts'
import { type ProbeResult, type ProtocolProbe, violation, wrong } from '../probe.ts'
import { dictation } from './arguments.ts'
import { LONG_FILE, writeFile } from './tools.ts'

const BUDGET = 40
/** Speculative decoding may accept a few tokens past the budget in its last step. */
const OVERSHOOT = 8
const MOST_CHARACTERS_PER_TOKEN = 12

function judgeCut({ defect, request, reply }: Asked): ProbeResult {
  const { completionTokens } = reply.usage
  // Without a count, the length of the text still gives a floor.
  const used = completionTokens ?? Math.floor(reply.content.length / MOST_CHARACTERS_PER_TOKEN)
  if (used > request.maxTokens + OVERSHOOT) {
    return violation(
      `the reply ran to ${completionTokens === null ? 'over ' : ''}${used} tokens on a budget of ${request.maxTokens}`,
      'ignored-budget',
    )
  }
  // Being cut off is the point. A wrong finish reason shows among the reply's deviations.
  if (defect) return defect.cause === 'truncated' ? undefined : defect
  const ended = `a long task ended with "${reply.finishReason}": ${describeReply(reply)}`
  return used >= request.maxTokens
    ? violation(`at its budget, ${ended}`, 'deviation finish-reason')
    : wrong(ended)
}

const COUNTING = Array.from({ length: 200 }, (_, index) => index + 1).join(', ')
const LONG_CALL = { ...LONG_FILE, path: 'src/copy.js' }

const cutAnswer: ProtocolProbe = {
  id: 'max-tokens',
  title: 'stops an answer at max_tokens, and says so',
  prompt: 'Count from 1 to 200, with commas between the numbers.',
  replyTokens: BUDGET,
  play: () => ({ content: COUNTING }),
  async run(send) {
    return judgeCut(await ask(send, this.prompt, [], { maxTokens: BUDGET }))
  },
}

const NO_CALL_BEGUN = {
  skipped: 'the budget ran out before the model began a call.',
  byChance: true,
} as const

const cutCall: ProtocolProbe = {
  id: 'max-tokens-call',
  title: 'stops a call at max_tokens, and says so',
  prompt: dictation(writeFile, LONG_CALL),
  replyTokens: BUDGET,
  play: () => ({ calls: [writeCall(callOf(writeFile, LONG_CALL))] }),
  async run(send) {
    const askWith = (maxTokens?: number) =>
      ask(send, this.prompt, [writeFile], { maxTokens, answerTokens: this.prompt.length })
    const first = await askWith(BUDGET)
    const finding = judgeCut(first)
    // Some servers keep half a call to themselves, so a reply with no words at all was one.
    if (finding || showsCall(first) || wordsOf(first) === '') return finding

    // Thinking or prose took the budget. The call comes last, so a cut near the end lands in it.
    const whole = await askWith()
    const length = whole.reply.usage.completionTokens ?? 0
    if (whole.defect || !showsCall(whole) || length <= 2 * BUDGET) return NO_CALL_BEGUN
    const cut = await askWith(length - BUDGET)
    const reachedCall = showsCall(cut) || wordsOf(cut) === wordsOf(whole)
    // A model that words it anew may finish within the budget.
    return reachedCall && cut.defect ? judgeCut(cut) : NO_CALL_BEGUN
  },
}

function showsCall({ reply }: Asked): boolean {
  const { calls, content } = reply
  return (
    calls.length > 0 || Boolean(findCallMarkup(content) ?? spellsCall(content, [writeFile.name]))
  )
}

function wordsOf({ reply }: Asked): string {
  return (reply.reasoning?.text.trim() ?? '') + reply.content.trim()
}

/** Each is at least a token in any vocabulary, and to a gateway that counts by characters. */
const WORDS = 'because between another through against without example country'.split(' ')
const LINE_WORDS = 64

function overflowing(window: number): string {
  const random = createRandom('overlong')
  const line = Array.from({ length: LINE_WORDS }, () => `${random.pick(WORDS)} `).join('')
  return line.repeat(Math.ceil((window * 1.05) / LINE_WORDS) + 1).trimEnd()
}

const overlong: ProtocolProbe = {
  id: 'overlong',
  title: 'refuses a prompt that is longer than its window',
  prompt: 'Here is a list of words. Keep it in mind.',
  replyTokens: 0,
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
    if (counted === null)
      return violation(`${size} was answered, with no count of what was read`, 'prompt-truncated')
    if (counted > window) return { skipped: `it read ${size}, so its window is larger than that.` }
    return violation(
      `${size} was silently cut to ${formatCount(counted)} and answered`,
      'prompt-truncated',
    )
  },
}

function isRefusal(error: unknown): boolean {
  if (!(error instanceof InfraError)) return false
  return error.code === 'context-overflow' || [400, 413, 422].includes(error.status ?? 0)
}

export const LIMIT_PROBES: ProtocolProbe[] = [cutAnswer, cutCall, overlong]
