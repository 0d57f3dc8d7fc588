import type { Server } from '../../server/connect.ts'
import type { Settings } from '../../settings/schema.ts'
import type { Case } from '../case.ts'
import { findWidth } from './find-width.ts'
import { createPrefixTurns, type LongPrompt } from './prefix-turns.ts'

export interface Placing {
  /** Lower ranks start first. A case with none goes before all of those, as a rerun should. */
  rank?: number
  /** It heads work so long that the run would otherwise end with it alone in the batch. */
  isLong?: boolean
  /** It runs with nothing beside it, whatever the case itself needs. */
  alone?: boolean
}

/** Tells the executor that a case's prompt is now in the server's cache. */
export type OnPrefilled = (cachedTokens: number | null) => void

/** Starts each case when the server has room for it and its needs are met. */
export interface Executor {
  /** Cases run strictly one after another, in the order given. */
  isSerial: boolean
  /** `work` must not wait for another case that it adds, since that may need its place. */
  add<T>(testCase: Case, work: (onPrefilled: OnPrefilled) => Promise<T>, at?: Placing): Promise<T>
  close(): void
}

interface QueuedCase {
  rank: number
  isLong: boolean
  /** Set when it keeps to cases with the same limit. Alone is 1. */
  limit?: number
  prompt?: LongPrompt
  start(): void
}

/** How far past a case that must wait the executor looks for one that need not. */
const LOOK_AHEAD = 512

interface ExecutorOptions {
  server: Server
  settings: Settings
  note(text: string): void
}

export function runsSerially({ parallel, cases: named }: Settings): boolean {
  return parallel === 1 || (parallel === 'auto' && named !== undefined)
}

export async function openExecutor({ server, settings, note }: ExecutorOptions): Promise<Executor> {
  const { parallel, cases: named, cache } = settings
  const isSerial = runsSerially(settings)
  const turns = createPrefixTurns(server, cache === 'cold')
  const closed = new AbortController()
  const queue: QueuedCase[] = []
  const running = new Set<QueuedCase>()
  let hasEndedOne = false
  let isDue = false

  function nextJob(): QueuedCase | undefined {
    const beside = [...running]
    const width = beside[0]?.limit ?? (isSerial ? 1 : server.traffic.width())
    if (beside.length >= width) return undefined
    const prompts = beside.flatMap(({ prompt }) => prompt ?? [])
    let isLargeHeld = false
    const mayStart = ({ limit, prompt }: QueuedCase): boolean => {
      if (limit !== beside[0]?.limit) return false
      if (!prompt) return true
      // A large prompt that overtook another could push its prefix out of the cache.
      const may = !(prompt.isLarge && isLargeHeld) && turns.mayStart(prompt, prompts)
      isLargeHeld ||= !may && prompt.isLarge
      return may
    }
    const ahead = queue.slice(0, LOOK_AHEAD)
    // Long cases get half of a real batch, whose width is known once a case has ended.
    const longRoom = hasEndedOne && width >= 4 ? Math.floor(width / 2) : 0
    const wantsLong = beside.filter(({ isLong }) => isLong).length < longRoom
    const long = wantsLong ? ahead.find((job) => job.isLong && mayStart(job)) : undefined
    isLargeHeld = false
    return long ?? ahead.find(mayStart) ?? (beside.length === 0 ? queue[0] : undefined)
  }

  /** Deferred, so that whatever follows from a result is in the queue before its place is given. */
  function startSoon(): void {
    if (isDue) return
    isDue = true
    setImmediate(() => {
      isDue = false
      for (let job = nextJob(); job; job = nextJob()) {
        queue.splice(queue.indexOf(job), 1)
        running.add(job)
        job.start()
      }
    })
  }

  if (parallel === 'auto' && server.facts.url !== '') {
    await findWidth({ server, signal: closed.signal, onResize: startSoon, note })
  }
  return {
    isSerial,
    close: () => closed.abort(),
    add(testCase, work, { rank = -1, isLong = false, alone = testCase.alone } = {}) {
      const limit = alone ? 1 : testCase.width
      // A width that the user gave for the suite, or for named cases, is taken at its word.
      const prompt = limit || named ? undefined : turns.promptOf(testCase)
      const onPrefilled: OnPrefilled = (cachedTokens) => {
        if (!prompt) return
        turns.prefilled(prompt, cachedTokens)
        startSoon()
      }
      return new Promise((resolve, reject) => {
        const start = (): void => {
          const leave = (): void => {
            hasEndedOne = true
            running.delete(job)
            startSoon()
          }
          work(onPrefilled).finally(leave).then(resolve, reject)
        }
        const job: QueuedCase = { rank, isLong, limit, prompt, start }
        queue.splice(queue.findLastIndex((other) => other.rank <= rank) + 1, 0, job)
        startSoon()
      })
    },
  }
}
