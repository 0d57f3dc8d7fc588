import type { WireRequest } from '../client/types.ts'
import { valueAt } from '../json.ts'
import { createRandom } from '../random.ts'
import { isThinkingOff } from './constrain.ts'
import type { Hooks, Job } from './fault.ts'
import { normal } from './logprobs.ts'
import type { Tokenizer } from './prompt.ts'

/** How long the simulator's replies take. The defaults are a 27B model in FP8 on one DGX Spark. */
export interface GpuOptions {
  /** Requests that run at once. The others queue. By default 10. */
  slots?: number
  /** Tokens a second for one request alone. By default 8. */
  decodeRate?: number
  /** The share by which each further request slows a step of the batch. By default 0.033. */
  crowding?: number
  /** Prompt tokens a second at the start of a prompt. It halves by 72,000 tokens. By default 1,700. */
  prefillRate?: number
  /** The median tokens of thought in a reply that may think. By default 100. */
  thought?: number
  /** Simulated seconds in a real one. By default 1. */
  speedup?: number
}

/** In simulated seconds. */
export interface GpuTime {
  busy: number
  /** What the same tokens would have taken with the batch always full. */
  limit: number
}

export interface Gpu {
  hooks: Hooks
  time: GpuTime
  waiting(): number
}

const HALF_SPEED_DEPTH = 72_000
/** The sigma of the logarithm of a thought's length. */
const THOUGHT_SPREAD = 0.55
const TICK_MS = 2

interface Sequence {
  prefillSeconds: number
  written: number
  length: number
  /** The stream waits until this many tokens are written. */
  wanted?: { tokens: number; resume(): void }
}

/** Continuous batching: a prefill holds up every reply, and then all of them gain a token a step. */
export function createGpu(options: GpuOptions, tokenizer: Tokenizer): Gpu {
  const { slots = 10, decodeRate = 8, crowding = 0.033, prefillRate = 1700 } = options
  const { thought = 100, speedup = 1 } = options
  const sequences = new Map<Job, Sequence>()
  const time: GpuTime = { busy: 0, limit: 0 }
  const stepOf = (batch: number): number => (1 + crowding * (batch - 1)) / decodeRate
  const unfinished = (): Sequence[] =>
    [...sequences.values()].filter((one) => one.prefillSeconds > 0 || one.written < one.length)
  let clock: NodeJS.Timeout | undefined
  let [tickedAt, credit] = [0, 0]

  /** Does the next piece of work, if the clock has reached its end. */
  function step(): boolean {
    const batch = unfinished().slice(0, slots)
    const reading = batch.find(({ prefillSeconds }) => prefillSeconds > 0)
    const seconds = reading?.prefillSeconds ?? stepOf(batch.length)
    if (batch.length === 0) credit = 0
    if (batch.length === 0 || seconds > credit) return false
    credit -= seconds
    time.busy += seconds
    time.limit += reading ? seconds : (batch.length * stepOf(slots)) / slots
    if (reading) reading.prefillSeconds = 0
    else for (const sequence of batch) sequence.written++
    return true
  }

  function tick(): void {
    const now = performance.now()
    credit += ((now - tickedAt) / 1000) * speedup
    tickedAt = now
    while (step());
    for (const { wanted, written, prefillSeconds } of sequences.values()) {
      if (wanted && prefillSeconds === 0 && written >= wanted.tokens) wanted.resume()
    }
    clearTimeout(clock)
    if (unfinished().length > 0) clock = setTimeout(tick, TICK_MS)
  }

  const hooks: Hooks = {
    turn(turn, { request }) {
      const tokens = turn.reasoning ? 0 : thoughtLength(request, thought)
      if (tokens === 0) return turn
      const words = Array.from({ length: tokens * 2 }, (_, at) => `step ${at}, `).join('')
      return { ...turn, reasoning: tokenizer.split(words).slice(0, tokens).join('') }
    },
    answer(answer, job) {
      const { promptTokens, cachedTokens, completionTokens } = answer
      const slowing = 1 + (promptTokens + cachedTokens) / 2 / HALF_SPEED_DEPTH
      const prefillSeconds = ((promptTokens - cachedTokens) / prefillRate) * slowing
      if (job.response.destroyed) return answer
      tick()
      sequences.set(job, { prefillSeconds, written: 0, length: completionTokens })
      job.response.once('close', () => {
        sequences.get(job)?.wanted?.resume()
        sequences.delete(job)
      })
      tick()
      return answer
    },
    async pace({ index, count }, job) {
      const sequence = sequences.get(job)
      if (!sequence) return
      const tokens = Math.ceil((sequence.length * (index + 1)) / count)
      if (sequence.prefillSeconds === 0 && sequence.written >= tokens) return
      await new Promise<void>((resume) => {
        sequence.wanted = { tokens, resume }
      })
    },
  }
  return { hooks, time, waiting: () => Math.max(0, unfinished().length - slots) }
}

/** The same request always thinks as long. */
function thoughtLength(request: WireRequest, median: number): number {
  const { extraBody, messages, logprobs, sampling } = request
  const continues = valueAt(extraBody, 'continue_final_message') === true
  if (isThinkingOff(request) || continues || logprobs !== undefined) return 0
  const last = JSON.stringify(messages.at(-1)?.content)
  const random = createRandom(sampling.seed ?? 0, 'thought', `${messages.length} ${last}`)
  const budget = Number(valueAt(extraBody, 'thinking_token_budget') ?? Number.POSITIVE_INFINITY)
  return Math.min(Math.round(median * Math.exp(THOUGHT_SPREAD * normal(random))), budget)
}
