import { groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import type { Plan } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import type { Baseline, BaselineCase } from '../run/sections/baseline.ts'
import type { Settings } from '../settings/schema.ts'
import { publicSettings } from '../settings/secrets.ts'
import { createBaselineLookup } from './baseline-lookup.ts'

/** What cases keep in a baseline, by their id without the trial. */
export type KeptData = ReadonlyMap<string, BaselineCase['kept']>

/** One try of a case, as its journal has it. */
export interface JournalledTry {
  result: CaseResult
  kept?: unknown
  said?: string[]
}

export function collectKeptData(entries: readonly JournalledTry[]): KeptData {
  const keeping = entries.filter(({ kept }) => kept !== undefined)
  return new Map(
    [...groupBy(keeping, ({ result }) => untrialledId(result.id))].map(([id, trials]) => {
      const inOrder = trials.toSorted((a, b) => a.result.trial - b.result.trial)
      const alike = [...groupBy(inOrder, ({ kept }) => JSON.stringify(kept)).values()]
      return [id, alike.map((same) => ({ trials: same.length, value: same[0]?.kept }))]
    }),
  )
}

/** Gives each case what it kept in the baseline, if that is still comparable. */
export function withKeptData(
  { cases, datasets }: Plan,
  baseline: Baseline | undefined,
  settings: Settings,
): Case[] {
  if (!baseline) return cases
  const { referenceOf } = createBaselineLookup(
    baseline,
    { settings: publicSettings(settings), datasets },
    null,
  )
  return cases.map((testCase) => {
    const reference = referenceOf(testCase)
    if (typeof reference === 'string') return testCase
    const kept = reference.kept?.flatMap(({ trials, value }) => Array(trials).fill(value))
    const answeredInBaseline = reference.scores.length > 0 && !reference.revised
    // A case of another revision may measure its speeds another way.
    return {
      ...testCase,
      kept,
      answeredInBaseline,
      pastSpeed: reference.revised ? undefined : baseline.speed,
    }
  })
}
