import type { CacheMode } from '../client/cache-mode.ts'
import type { CaseResult } from '../run/result.ts'

/** What one run of a case showed. */
export interface Observation extends Pick<CaseResult, 'id' | 'outcome' | 'cause'> {
  totals: Pick<CaseResult['totals'], 'requests' | 'cachedTokens'>
}

/** A case as it went in the original run. */
export type PastCase = Observation & Pick<CaseResult, 'scenario' | 'promptTokens' | 'durationMs'>

/** All that a diagnosis can do to the world. */
export interface Laboratory {
  /** The cache mode of the original run. */
  cache: 'shared' | 'cold'
  /** The engine has no cache switch, so a cold prompt differs from a warm one by a nonce. */
  marksColdPrompts: boolean
  /** How many cases were in flight at once where this one ran. */
  widthOf(id: string): number
  run(id: string, cache: CacheMode): Promise<Observation>
  /** Sends one tiny request that any working server answers. */
  ping?(): Promise<Observation>
  /** Runs cases in order in one new process. Absent when no code of the user's is loaded. */
  runInFreshProcess?(ids: readonly string[], cache: CacheMode): Promise<Observation>
  restart?(): Promise<void>
}

/** Ends one diagnosis early. Its message completes "No verdict, as …". */
export class Halt extends Error {}
