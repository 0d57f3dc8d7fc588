import { alwaysFails, everFails } from '../experiment.ts'
import { findPeriod, type Pattern } from '../period.ts'
import type { Explanation, Study } from '../study.ts'
import { explainByClientState } from './client-state.ts'

/** `from` is where the current series of back-to-back runs starts. */
export async function explainByPeriod(
  study: Study,
  from: number,
): Promise<Explanation | undefined> {
  const { repeated, control } = study
  // A case that has never passed shows no pattern.
  if (repeated.failures.every(Boolean)) return undefined
  const pattern = await findPeriod(repeated, from)
  if (!pattern) {
    study.ruledOut.add('a period')
    return undefined
  }
  study.provisional = periodicExplanation(study, pattern, 'unknown')
  if (!control) return study.provisional
  if (await everFails(control, 2 * pattern.period))
    return periodicExplanation(study, pattern, 'any')
  return (await explainByClientState(study)) ?? periodicExplanation(study, pattern, 'only-this')
}

const CAUSES = 'suspect a bad replica behind a balancer, or connection reuse'

/** What is known of how far the fault reaches, and how to say so. */
const REACH = {
  any: (rhythm: string) => `Fails ${rhythm}, whatever is asked: ${CAUSES}.`,
  unknown: (rhythm: string) => `Fails ${rhythm}: ${CAUSES}.`,
  'only-this': (rhythm: string) => `Fails ${rhythm}, though the control does not: ${CAUSES}.`,
  'spans-period': (rhythm: string) =>
    `The control fails ${rhythm}, and this case sends enough requests to meet that each time: ${CAUSES}.`,
}

export function periodicExplanation(
  { victim }: Study,
  pattern: Pattern,
  reach: keyof typeof REACH,
): Explanation {
  const { period, inverted } = pattern
  const nth = `${period}${{ 2: 'nd', 3: 'rd' }[period] ?? 'th'}`
  return {
    verdict: 'periodic',
    summary: REACH[reach](inverted ? `on all but every ${nth} run` : `on every ${nth} run`),
    period,
    sequence: Array<string>(period).fill(victim.id),
    async share(other) {
      const related = reach !== 'only-this' || other.victim.scenario === victim.scenario
      if (!related || other.victim.cause !== victim.cause) return undefined
      if (await alwaysFails(other.repeated, period + 1)) return undefined
      const recurs = other.repeated.failures[0] || (await everFails(other.repeated, period))
      const otherReach = reach === 'spans-period' ? 'any' : reach
      return recurs ? periodicExplanation(other, pattern, otherReach) : undefined
    },
  }
}
