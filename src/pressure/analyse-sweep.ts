import { groupBy } from '../group-by.ts'
import type { CaseResult } from '../run/result.ts'
import type { Sweep } from '../run/sections/sweep.ts'
import { mean } from '../stats/summary.ts'

/** A scenario's mean score at each level. `null` where a trial erred or none ran. */
type ScoresByLevel = (number | null)[]

/** Reads the breaking point off a run's cases. `undefined` when they span under two levels. */
export function analyseSweep(results: readonly CaseResult[]): Sweep | undefined {
  const pressed = results.filter(
    ({ pressure, outcome }) => pressure !== null && outcome !== 'skipped',
  )
  const levels = [...new Set(pressed.map(({ pressure }) => pressure ?? 0))].sort((a, b) => a - b)
  if (levels.length < 2) return undefined

  const scenarios = [...groupBy(pressed, ({ scenario }) => scenario)].map(([id, cases]) => {
    const byLevel = groupBy(cases, ({ pressure }) => pressure)
    const row: ScoresByLevel = levels.map((level) => meanScore(byLevel.get(level) ?? []))
    const erred = levels.map((level) => byLevel.get(level)?.some(({ score }) => score === null))
    return { id, row, erred }
  })
  const telling = scenarios.filter(({ row }) => row[0] !== 0).map(({ row }) => row)
  const degraded = levels.findIndex((_, at) => telling.some((row) => isWorse(row[at], row[0])))
  const unknown = levels.findIndex((_, at) => telling.some((row) => row[at] === null))
  // A level that was not measured cannot be vouched for, so the breaking point stops below it.
  const stop = Math.min(...[degraded, unknown].map((at) => (at < 0 ? levels.length : at)))
  const breakingPoint = telling.length === 0 ? null : (levels[stop - 1] ?? null)
  const erratic = scenarios
    .filter(({ row, erred }) => recovers(row) || recovers(erred.map(asHealth)))
    .map(({ id }) => id)

  return {
    levels,
    breakingPoint,
    atLeast: breakingPoint !== null && stop !== degraded,
    firstDegradation: levels[degraded] ?? null,
    monotonic: erratic.length === 0,
    erratic,
    alreadyFailing: scenarios.filter(({ row }) => row[0] === 0).map(({ id }) => id),
    unmeasured: levels.filter((_, at) => scenarios.some(({ row }) => row[at] === null)),
  }
}

function meanScore(cases: readonly CaseResult[]): number | null {
  const scores = cases.flatMap(({ score }) => score ?? [])
  return scores.length < cases.length ? null : mean(scores)
}

/** Errors that come and go with the level are as suspect as failures that do. */
function asHealth(erred: boolean | undefined): number | null {
  return erred === undefined ? null : Number(!erred)
}

function isWorse(score: number | null | undefined, than: number | null | undefined): boolean {
  return typeof score === 'number' && typeof than === 'number' && score < than - 1e-9
}

function recovers(row: ScoresByLevel): boolean {
  const known = row.filter((score) => score !== null)
  return known.some((score, at) => isWorse(known[at - 1], score))
}
