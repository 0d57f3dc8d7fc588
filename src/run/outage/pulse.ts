import { setTimeout as sleep } from 'node:timers/promises'
import { isLimited } from '../../client/backoff.ts'
import type { Client } from '../../client/client.ts'
import { describeBody } from '../../client/server-errors.ts'
import { InfraError } from '../../errors.ts'
import type { SentRequest } from '../request-log.ts'
import { featuresOf } from './request-features.ts'
import { findError, PLAINEST } from './send-again.ts'

/** One request of a run, from when it is sent. Times are from `performance.now()`. */
export interface WatchedRequest {
  case: string
  sent: SentRequest
  startedAt: number
  endedAt?: number
  error?: InfraError
  /** Some of its reply came. */
  hadOutput?: true
}

/** The server has stopped answering. */
export interface Death {
  /** What came of the plainest request, with that request and the server's own words. */
  error: InfraError
  probe?: SentRequest
  words: string
  /** The requests that were in flight, and then those that were answered just before. */
  suspects: WatchedRequest[]
  /** What a suspect has that no other request which was answered had. */
  firstsOf(suspect: WatchedRequest): string[]
}

/** Watches one life of a server, from a start until it stops answering. */
export interface Pulse {
  /** Sends for a case, and tells `onFailure` of each error. Once the server is dead, it only throws. */
  sendFor(caseId: string, onFailure?: (failed: WatchedRequest) => void): Client['send']
  /** Whether the latest request ended as it would on a dead server. */
  isInDoubt(): boolean
  /** Asks the server the plainest request, until it answers or is shown to be dead. */
  check(): Promise<Death | undefined>
  death(): Death | undefined
  /** The requests so far have been shown to do no harm. */
  forget(): void
}

/** One failure proves little, and a probe after each would hide a fault that strikes every nth request. */
const FAILURES_IN_A_ROW = 2
/** A server that only fails often must not pass for dead. A refused connection is retried by the client. */
const PROBES: Partial<Record<InfraError['code'], number>> = { unreachable: 1, timeout: 2 }
const [QUICK_PROBES, PROBE_PAUSE_MS] = [20, 50]
/** An engine may die a moment after its reply, and others may get theirs meanwhile. */
const [JUST_BEFORE, JUST_BEFORE_MS] = [12, 2000]
const MAX_IN_FLIGHT = 40

/** Whether an error is one that a dead or hung server gives. */
export function looksDead({ code, status = 0 }: InfraError): boolean {
  if (code === 'http-error') return status >= 500 && !isLimited(status)
  return code === 'unreachable' || code === 'timeout' || code === 'broken-stream'
}

export function createPulse(client: Client, signal: AbortSignal): Pulse {
  const died = new AbortController()
  const inFlight = new Set<WatchedRequest>()
  /** Ended after the start of the latest request that got an answer, and so may have met a dead server. */
  let failures: WatchedRequest[] = []
  let earlier: WatchedRequest[] = []
  /** Those of the answered requests that are too old to be suspects. */
  const harmless = new Set<string>()
  let aliveAt = 0
  let checking: Promise<Death | undefined> | undefined
  let death: Death | undefined

  function noteAlive(at: number, answered: WatchedRequest[] = []): void {
    aliveAt = Math.max(aliveAt, at)
    const isOver = ({ endedAt = 0 }: WatchedRequest): boolean => endedAt < aliveAt
    earlier.push(...failures.filter(isOver), ...answered)
    for (const { sent } of earlier.splice(0, earlier.length - JUST_BEFORE)) {
      for (const feature of featuresOf(sent)) harmless.add(feature)
    }
    failures = failures.filter((failure) => !isOver(failure))
  }

  function findSuspects(): WatchedRequest[] {
    const firstFailureAt = failures[0]?.endedAt ?? Number.POSITIVE_INFINITY
    const lastAt = earlier.at(-1)?.endedAt ?? 0
    const unanswered = [...failures, ...inFlight]
      .filter(({ startedAt }) => startedAt < firstFailureAt)
      .sort((a, b) => a.startedAt - b.startedAt)
    const justBefore = earlier.filter(({ endedAt = 0 }) => endedAt > lastAt - JUST_BEFORE_MS)
    return [...unanswered.slice(0, MAX_IN_FLIGHT), ...justBefore.reverse()]
  }

  function firstsOf(suspect: WatchedRequest): string[] {
    const others = earlier.filter((other) => other !== suspect && !other.error)
    const usual = new Set(others.flatMap(({ sent }) => [...featuresOf(sent)]))
    return [...featuresOf(suspect.sent)].filter((one) => !harmless.has(one) && !usual.has(one))
  }

  async function probe(): Promise<Death | undefined> {
    const askedAt = performance.now()
    for (let tries = 1; ; tries++) {
      const seen: Pick<Death, 'probe' | 'words'> = { words: '' }
      const error = await findError(client.send, PLAINEST, {
        signal,
        onRequest: (sent) => (seen.probe = sent),
        onRaw: (text) => (seen.words = describeBody(text)),
      })
      if (!error || !looksDead(error)) return void noteAlive(askedAt)
      if (tries >= (PROBES[error.code] ?? QUICK_PROBES)) {
        death = { ...seen, error, suspects: findSuspects(), firstsOf }
        died.abort(error)
        return death
      }
      await sleep(PROBE_PAUSE_MS, undefined, { signal })
    }
  }

  async function check(): Promise<Death | undefined> {
    if (death) return death
    checking ??= probe().finally(() => (checking = undefined))
    return checking
  }

  const sendFor: Pulse['sendFor'] = (caseId, onFailure) => async (request, options) => {
    if (checking) await checking
    let watched: WatchedRequest | undefined
    const end = (): void => {
      if (watched && inFlight.delete(watched)) watched.endedAt = performance.now()
    }
    try {
      died.signal.throwIfAborted()
      const exchange = await client.send(request, {
        ...options,
        signal: AbortSignal.any([died.signal, ...(options?.signal ? [options.signal] : [])]),
        onOutput() {
          if (watched) watched.hadOutput = true
          options?.onOutput?.()
        },
        onRequest(sent) {
          end()
          watched = { case: caseId, sent, startedAt: performance.now() }
          inFlight.add(watched)
          options?.onRequest?.(sent)
        },
      })
      end()
      if (watched) noteAlive(watched.startedAt, [watched])
      return exchange
    } catch (error) {
      end()
      if (death) throw death.error
      if (!watched) throw error
      if (error instanceof InfraError) watched.error = error
      // A request that was refused, or that we hung up on, can still be what kills an engine.
      if (watched.error && looksDead(watched.error)) failures.push(watched)
      else noteAlive(aliveAt, [watched])
      if (watched.error) onFailure?.(watched)
      if (watched.error && failures.length >= FAILURES_IN_A_ROW) await check()
      throw error
    }
  }

  return {
    sendFor,
    check,
    isInDoubt: () => failures.length > 0,
    death: () => death,
    forget() {
      failures = []
      earlier = []
    },
  }
}
