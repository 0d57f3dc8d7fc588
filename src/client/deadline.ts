import { InfraError } from '../errors.ts'
import { formatDuration } from '../text/format.ts'

/** Allows for a queue, or a model that loads on first use. */
const BASE_SECONDS = 120
/** About 25 tokens a second, which is slower than a busy CPU prefills. */
const PREFILL_CHARACTERS_PER_SECOND = 100
/** A reply that is not streamed stays silent while it is being written. */
const OUTPUT_TOKENS_PER_SECOND = 5
/** What a request that names no budget is given time for. */
const UNBOUNDED_TOKENS = 8192
/** Some servers hold a tool call back until it is whole. */
const BETWEEN_TOKENS_SECONDS = 300
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

export interface SilenceLimits {
  firstTokenSeconds: number
  betweenTokensSeconds: number
}

export function silenceLimits(
  request: { characters: number; stream: boolean; maxTokens: number },
  timeout: number | undefined,
): SilenceLimits {
  const prefill = request.characters / PREFILL_CHARACTERS_PER_SECOND
  const tokens = Number.isFinite(request.maxTokens) ? request.maxTokens : UNBOUNDED_TOKENS
  const writing = request.stream ? 0 : tokens / OUTPUT_TOKENS_PER_SECOND
  return {
    firstTokenSeconds: timeout ?? BASE_SECONDS + prefill + writing,
    betweenTokensSeconds: timeout ?? BETWEEN_TOKENS_SECONDS,
  }
}

export interface Deadline {
  /** Aborts with a timeout error once the server has been silent for too long. */
  signal: AbortSignal
  heardOutput(): void
  stop(): void
}

export function startDeadline(limits: SilenceLimits): Deadline {
  const controller = new AbortController()
  const expireAfter = (seconds: number, what: string): NodeJS.Timeout =>
    setTimeout(
      () => {
        const waited = formatDuration(seconds * 1000)
        const advice = 'If the server is only slow, raise --timeout.'
        controller.abort(new InfraError('timeout', `${what} within ${waited}. ${advice}`))
      },
      Math.min(seconds * 1000, LONGEST_TIMER_MS),
    )

  let timer = expireAfter(limits.firstTokenSeconds, 'no first token came')
  let started = false
  return {
    signal: controller.signal,
    heardOutput() {
      if (started) {
        timer.refresh()
        return
      }
      started = true
      clearTimeout(timer)
      timer = expireAfter(limits.betweenTokensSeconds, 'the reply stalled: no next token came')
    },
    stop: () => clearTimeout(timer),
  }
}
