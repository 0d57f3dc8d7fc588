import { round } from '../../stats/summary.ts'
import { wilsonInterval } from '../../stats/wilson.ts'
import { alwaysFails, countOf, everFails } from '../experiment.ts'
import { weighPeriods } from '../period.ts'
import { inOrderExperiment } from '../replay.ts'
import type { Explanation, Study } from '../study.ts'
import { inconclusive } from './inconclusive.ts'
import { explainRareByCache, explainRareByCompany, repeatsToShow } from './intermittent.ts'
import { explainLastingFailure } from './lasting.ts'
import { explainByPeriod } from './periodic.ts'

/** A case that fails 1 time in 10 gets through this many runs less than 1 time in 100. */
const MAX_RUNS = 45
const MIN_RUNS = 20
const ENOUGH_FAILURES = 3

/** With no cause found, measures how often the case fails by itself. */
export async function explainByChance(study: Study): Promise<Explanation> {
  const { repeated, cold, control, inquiry, victim } = study
  const from = repeated.failures.length
  const alone = (): boolean[] => [...repeated.failures, ...cold.failures]
  const enough = (): boolean => alone().length >= MIN_RUNS && countOf(alone()) >= ENOUGH_FAILURES
  while (alone().length < MAX_RUNS && !enough()) await repeated.run()
  const changed = await explainByChange(study)
  if (changed) return changed
  if (countOf(alone()) === 0) {
    const crowded = await explainRareByCompany(study)
    return (
      crowded ?? inconclusive(study, `Not reproduced: it passed ${alone().length} times alone.`)
    )
  }

  // A long period can slip through the first few runs.
  const series = repeated.failures.slice(from)
  if (series.length > 0 && weighPeriods(series).odds > 1) {
    const periodic = await explainByPeriod(study, from)
    if (periodic) return periodic
  }
  study.provisional = flakyExplanation(study, alone(), false)
  const cached = await explainRareByCache(study)
  if (cached) return cached
  // A fault that strikes anything spares the other failures a diagnosis each.
  const alike = [...inquiry.open].filter((other) => other.victim.cause === victim.cause)
  const strikesAny = control && alike.length > 2 && (await everFails(control, MIN_RUNS))
  return strikesAny ? flakyExplanation(study, alone(), true) : study.provisional
}

/** Failures that all come first, or all come last, are a change of state and not chance. */
async function explainByChange(study: Study): Promise<Explanation | undefined> {
  const { repeated } = study
  const { failures } = repeated
  const failed = countOf(failures)
  if (failed < ENOUGH_FAILURES || failures.length - failed < ENOUGH_FAILURES) return undefined
  if (failures.indexOf(false) === failed && !(await everFails(repeated, MIN_RUNS))) {
    return inconclusive(study, `It failed ${failed} times alone, then recovered for good.`)
  }
  const wentBad = failures.slice(-failed).every(Boolean) && (await alwaysFails(repeated, 4))
  return wentBad ? explainLastingFailure(study, 'since-passing') : undefined
}

function flakyExplanation(study: Study, failures: boolean[], strikesAny: boolean): Explanation {
  const { victim } = study
  const failed = countOf(failures)
  const value = failed / failures.length
  const [low, high] = wilsonInterval(failed, failures.length)
  const percent = (ratio: number): string => `${Math.round(ratio * 100)}%`
  const repeats = repeatsToShow(value)
  const explanation: Explanation = {
    verdict: 'flaky',
    summary:
      `Fails at random, in ${failed} of ${failures.length} runs (${percent(value)}, 95% interval ` +
      `${percent(low)} to ${percent(high)})${strikesAny ? ', and the control fails at times too' : ''}.`,
    rate: { value: round(value, 4), low: round(low, 4), high: round(high, 4) },
    sequence: Array<string>(repeats).fill(victim.id),
  }
  return {
    ...explanation,
    async share(other) {
      const { id, scenario, cause } = other.victim
      if (cause !== victim.cause || !(strikesAny || scenario === victim.scenario)) return undefined
      // Where failures are rare, one that comes back alone or in its place has another cause.
      const rare = value < 0.3
      if (await alwaysFails(other.repeated, rare ? 2 : 6)) return undefined
      if (rare && (other.lab.widthOf(id) > 1 || (await inOrderExperiment(other).run()))) {
        return undefined
      }
      return { ...explanation, sequence: Array<string>(repeats).fill(id) }
    },
  }
}
