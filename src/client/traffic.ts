import type { Reply } from './types.ts'

/** All that was sent to a server. A prompt counts as uncached unless the server says otherwise. */
export interface Spent {
  requests: number
  uncachedTokens: number
  generatedTokens: number
}

/** One request, from when it may be sent until it ends. */
export interface Flight {
  /** The most other requests of ours that were in flight at once beside it. */
  company: number
  /** When its own time limit ends, by `performance.now()`. Its deadline keeps this up to date. */
  dueAt: number
  /** Until when our other requests would explain a silence that has this limit. */
  excusedUntil(limitMs: number): number
  heardOutput(): void
  /** Frees its place. There is no reply when it failed or was given up. */
  end(reply?: Reply): void
}

/** Our requests to one server. It holds them to a width, and counts what they cost. */
export interface Traffic {
  /** How many requests may be in flight. */
  width(): number
  inFlight(): number
  /** How many of those are past their first token. */
  writing(): number
  spent(): Spent
  /** In tokens, of those that were answered. */
  longestPrompt(): number
  /** Waits for a place, first come first served. A `burst` takes one at once. */
  enter(options: { burst?: boolean; signal?: AbortSignal }): Promise<Flight>
  /** Does nothing when the user fixed the width. */
  resize(width: number): void
  /** The server had no room for a request in this company. The width halves, and stays there. */
  narrow(company: number): void
}

/** Enough to gain most of what a batch gives, and few enough for any server to queue. */
export const FIRST_WIDTH = 8

export function createTraffic(parallel: number | 'auto'): Traffic {
  const flights = new Map<Flight, { outputs: number }>()
  const waiting = new Set<() => void>()
  const spent: Spent = { requests: 0, uncachedTokens: 0, generatedTokens: 0 }
  let wanted = parallel === 'auto' ? FIRST_WIDTH : parallel
  let ceiling = Number.POSITIVE_INFINITY
  let progressAt = 0
  let longestPrompt = 0
  const width = (): number => Math.min(wanted, ceiling)

  function admitWaiting(): void {
    for (const admit of waiting) {
      if (flights.size >= width()) return
      waiting.delete(admit)
      admit()
    }
  }

  function takeOff(): Flight {
    const heard = { outputs: 0 }
    const flight: Flight = {
      company: 0,
      dueAt: 0,
      excusedUntil(limitMs) {
        if (flight.company === 0) return 0
        return Math.max(progressAt + limitMs, ...[...flights.keys()].map(({ dueAt }) => dueAt))
      },
      heardOutput() {
        heard.outputs++
        progressAt = performance.now()
      },
      end(reply) {
        const { promptTokens, cachedTokens, completionTokens } = reply?.usage ?? {}
        if (reply) progressAt = performance.now()
        longestPrompt = Math.max(longestPrompt, promptTokens ?? 0)
        spent.uncachedTokens += Math.max(0, (promptTokens ?? 0) - (cachedTokens ?? 0))
        // A stream that was cut short brings no counts, and each of its events held a token or more.
        spent.generatedTokens += completionTokens ?? heard.outputs
        flights.delete(flight)
        admitWaiting()
      },
    }
    spent.requests++
    flights.set(flight, heard)
    for (const each of flights.keys()) each.company = Math.max(each.company, flights.size - 1)
    return flight
  }

  return {
    width,
    inFlight: () => flights.size,
    writing: () => [...flights.values()].filter(({ outputs }) => outputs > 0).length,
    longestPrompt: () => longestPrompt,
    spent: () => ({ ...spent }),
    async enter({ burst, signal }) {
      signal?.throwIfAborted()
      if (burst || flights.size < width()) return takeOff()
      // A signal of its own, since hundreds may wait on the run's.
      const cancel = AbortSignal.any(signal ? [signal] : [])
      return new Promise((resolve, reject) => {
        const giveUp = (): void => {
          waiting.delete(admit)
          reject(cancel.reason)
        }
        const admit = (): void => {
          cancel.removeEventListener('abort', giveUp)
          resolve(takeOff())
        }
        waiting.add(admit)
        cancel.addEventListener('abort', giveUp)
      })
    },
    resize(next) {
      if (parallel === 'auto') wanted = next
      admitWaiting()
    },
    narrow(company) {
      if (parallel === 'auto') ceiling = Math.min(ceiling, Math.ceil((company + 1) / 2))
    },
  }
}
