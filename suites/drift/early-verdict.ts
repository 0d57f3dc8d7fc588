import type { Verdict } from '../../src/run/case.ts'

/** Ends a case from wherever its verdict became plain. */
export class EarlyVerdict extends Error {
  readonly verdict: Extract<Verdict, { outcome: 'fail' | 'skipped' }>

  constructor(verdict: EarlyVerdict['verdict']) {
    super(verdict.message)
    this.verdict = verdict
  }
}

export const skip = (message: string): EarlyVerdict =>
  new EarlyVerdict({ outcome: 'skipped', message })

/** What was to be compared could not be, through no change in the server. A gate loses nothing by it. */
export const skipByChance = (message: string): EarlyVerdict =>
  new EarlyVerdict({ outcome: 'skipped', message, byChance: true })
