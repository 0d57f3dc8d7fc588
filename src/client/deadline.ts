import { InfraError } from '../errors.ts'
import { formatDuration } from '../text/format.ts'
import type { Flight } from './traffic.ts'

/** Allows for other people's queue, or a model that loads on first use. */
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

/** A request that waits behind our own others is not late until they are, or have gone quiet. */
export function startDeadline(limits: SilenceLimits, flight: Flight): Deadline {
  const controller = new AbortController()
  let limit = { seconds: limits.firstTokenSeconds, what: 'no first token came' }
  let timer: NodeJS.Timeout | undefined

  function check(): void {
    const { seconds, what } = limit
    const left = Math.max(flight.dueAt, flight.excusedUntil(seconds * 1000)) - performance.now()
    if (left > 0) {
      timer = setTimeout(
        check,
        Math.min(left, limits.betweenTokensSeconds * 1000, LONGEST_TIMER_MS),
      )
      return
    }
    const waited = formatDuration(seconds * 1000)
    const advice = 'If the server is only slow, raise --timeout.'
    controller.abort(new InfraError('timeout', `${what} within ${waited}. ${advice}`))
  }

  flight.dueAt = performance.now() + limit.seconds * 1000
  check()
  return {
    signal: controller.signal,
    heardOutput() {
      limit = {
        seconds: limits.betweenTokensSeconds,
        what: 'the reply stalled: no next token came',
      }
      flight.dueAt = performance.now() + limit.seconds * 1000
    },
    stop: () => clearTimeout(timer),
  }
}
