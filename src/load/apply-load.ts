import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Random } from '../random.ts'
import { type ClientStrain, watchClient } from './watch-client.ts'

export interface LoadOptions<Result> {
  count: number
  /** The most that may be in flight. */
  concurrency: number
  /** Arrivals a second, as a Poisson process. Without it, each starts as soon as a slot is free. */
  rate?: number
  random: Random
  signal: AbortSignal
  /** It must not reject. */
  send(index: number): Promise<Result>
  /** A result after which nothing more is started. */
  isFatal(result: Result): boolean
}

export interface Load<Result> extends ClientStrain {
  results: Result[]
  durationMs: number
}

/** Of the last turn of the event loop. With one request a turn, a busy client would never fill its slots. */
const SENDING_SHARE = 0.25

/** Sends requests at a concurrency or a rate, and waits for all that it started. */
export async function applyLoad<Result>(options: LoadOptions<Result>): Promise<Load<Result>> {
  const { count, concurrency, rate, random, signal, send, isFatal } = options
  const started: Promise<Result>[] = []
  let [inFlight, stopped, sendUntil] = [0, false, 0]
  let onSlotFree: (() => void) | undefined
  const stopWatching = watchClient()
  const startedAt = performance.now()

  // Arrivals follow the clock and not each other, so a slow server does not lower the rate.
  for (let index = 0, arrival = startedAt; index < count; index++) {
    const early = arrival - performance.now()
    if (early > 0) await sleep(early, undefined, { signal }).catch(() => {})
    if (rate) arrival += (-Math.log(1 - random.float()) / rate) * 1000
    if (inFlight >= concurrency) await new Promise<void>((resolve) => (onSlotFree = resolve))
    if (stopped || signal.aborted) break
    inFlight++
    started.push(
      send(index).then((result) => {
        inFlight--
        stopped ||= isFatal(result)
        onSlotFree?.()
        return result
      }),
    )
    // A request leaves only when the event loop turns. In one burst, the time taken to build all
    // the others would be charged to the first.
    const now = performance.now()
    if (now < sendUntil) continue
    await nextTurn()
    sendUntil = performance.now() + (performance.now() - now) * SENDING_SHARE
  }

  const results = await Promise.all(started)
  const load = { results, durationMs: performance.now() - startedAt, ...stopWatching() }
  signal.throwIfAborted()
  return load
}
