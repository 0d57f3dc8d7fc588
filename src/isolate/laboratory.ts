import type { CacheMode } from '../client/cache-mode.ts'
import type { Api } from '../client/types.ts'
import type { CaseResult } from '../run/result.ts'

/** What one run of a case showed. */
export interface Observation extends Pick<CaseResult, 'id' | 'outcome' | 'cause'> {
  /** Of the first request. An estimate where that failed under pressure. */
  promptTokens: number | null
  totals: Pick<CaseResult['totals'], 'requests' | 'promptTokens' | 'cachedTokens'>
}

/** A case as it went in the original run. */
export interface PastCase
  extends Observation,
    Pick<
      CaseResult,
      'suite' | 'scenario' | 'pressure' | 'startedAt' | 'durationMs' | 'selfChecked'
    > {
  /** Failures that look like one fault have the same one. */
  group?: number
}

/** Another way to send a case's requests. One key is set. */
export interface Route {
  stream?: boolean
  api?: Api
}

/** All that a diagnosis can do to the world. */
export interface Laboratory {
  /** The cache mode of the original run. */
  cache: 'shared' | 'cold'
  /** The engine has no cache switch, so a cold prompt differs from a warm one by a nonce. */
  marksColdPrompts: boolean
  /** How many cases were in flight at once where this one ran. */
  widthOf(id: string): number
  otherRoutes?: readonly Route[]
  run(id: string, cache: CacheMode, route?: Route): Promise<Observation>
  /** The id of the same case at another level, ready to run. `undefined` when its suite has none. */
  atLevel?(id: string, level: number | null): Promise<string | undefined>
  /** Sends one tiny request that any working server answers. */
  ping?(): Promise<Observation>
  /** Runs cases in order in one new process. Absent when no code of the user's is loaded. */
  runInFreshProcess?(ids: readonly string[], cache: CacheMode): Promise<Observation>
  restart?(): Promise<void>
}

/** Ends one diagnosis early. Its message completes "No verdict, as …". */
export class Halt extends Error {}
