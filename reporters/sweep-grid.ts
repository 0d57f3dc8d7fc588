import { groupBy } from '../src/group-by.ts'
import type { CaseResult, Outcome } from '../src/run/result.ts'
import { percentile } from '../src/stats/summary.ts'
import { MARKS } from './facts.ts'

interface SweepGrid {
  /** `promptTokens` is the median size of a first prompt, as the server counted it. */
  columns: { level: number; promptTokens: number | null; cases: CaseResult[] }[]
  /** Each cell holds one scenario's trials at one level. */
  rows: { scenario: string; cells: CaseResult[][] }[]
}

/** Arranges a sweep's cases as scenario by level. */
export function sweepGrid(results: readonly CaseResult[], levels: readonly number[]): SweepGrid {
  const pressed = results.filter(({ pressure }) => pressure !== null)
  const atEachLevel = (cases: readonly CaseResult[]): CaseResult[][] => {
    const byLevel = groupBy(cases, ({ pressure }) => pressure)
    return levels.map((level) => byLevel.get(level) ?? [])
  }
  return {
    columns: atEachLevel(pressed).map((cases, at) => ({
      level: levels[at] ?? 0,
      promptTokens: percentile(
        cases.flatMap(({ promptTokens }) => promptTokens ?? []),
        50,
      ),
      cases,
    })),
    rows: [...groupBy(pressed, ({ scenario }) => scenario)].map(([scenario, cases]) => ({
      scenario,
      cells: atEachLevel(cases),
    })),
  }
}

const WORST_FIRST: Outcome[] = ['error', 'fail', 'partial', 'pass', 'skipped']

export function worstOutcome(cases: readonly CaseResult[]): Outcome | undefined {
  return WORST_FIRST.find((outcome) => cases.some((result) => result.outcome === outcome))
}

/** One mark where the trials agree, and otherwise how many of them passed. */
export function cellText(trials: readonly CaseResult[], worst: Outcome): string {
  if (trials.every(({ outcome }) => outcome === worst)) return MARKS[worst]
  const passed = trials.filter(({ outcome }) => outcome === 'pass').length
  return `${passed}/${trials.length}${worst === 'error' ? '!' : ''}`
}
