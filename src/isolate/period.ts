import { sum } from '../stats/summary.ts'
import { countOf, type Experiment } from './experiment.ts'

export interface Pattern {
  period: number
  /** All but one run in each period fail, where otherwise just one does. */
  inverted: boolean
}

const PERIODS = [2, 3, 4, 5, 6, 7, 8]
/** The chance of a failure on a bad turn, and on a good one. */
const ON_BAD = 0.98
const ON_GOOD = 0.04
/**
 * The rival is chance at whatever rate fits best, so random failures reach these odds in under
 * 1 of 100 series, however often we look (Wasserman, Ramdas and Balakrishnan's universal inference).
 */
const ODDS_TO_ACCEPT = 100
const ODDS_TO_DROP = 0.01
const MAX_RUNS = 48

/** The pattern that fits a series best, and the odds of some pattern against chance. */
export function weighPeriods(series: readonly boolean[]): Pattern & { odds: number } {
  const failed = countOf(series)
  const rate = failed / series.length
  const chance = rate ** failed * (1 - rate) ** (series.length - failed)
  const fits = PERIODS.flatMap((period) =>
    [false, true].flatMap((inverted) =>
      Array.from({ length: period }, (_, phase) => {
        const likelihood = series.reduce((product, didFail, at) => {
          const expected = (at % period === phase) !== inverted ? ON_BAD : ON_GOOD
          return product * (didFail ? expected : 1 - expected)
        }, 1)
        const prior = (inverted ? 0.2 : 0.8) / PERIODS.length / period
        return { period, inverted: inverted && period > 2, odds: (prior * likelihood) / chance }
      }),
    ),
  )
  const best = fits.reduce((a, b) => (b.odds > a.odds ? b : a))
  return { ...best, odds: sum(fits.map(({ odds }) => odds)) }
}

/**
 * Repeats an experiment until its failures clearly do or do not keep a period. Its results from
 * `from` on must have been run back to back, with nothing since.
 */
export async function findPeriod(
  experiment: Experiment,
  from: number,
): Promise<Pattern | undefined> {
  for (;;) {
    const series = experiment.failures.slice(from)
    const { period, inverted, odds } = weighPeriods(series)
    if (odds >= ODDS_TO_ACCEPT) return { period, inverted }
    if (odds < ODDS_TO_DROP || series.length >= MAX_RUNS) return undefined
    await experiment.run()
  }
}
