import { isModelCause } from '../../causes.ts'
import { rateOf, tallyOf } from '../../stats/worse.ts'
import { failsOnlyWhen } from '../contrast.ts'
import { isDear } from '../cost.ts'
import { alwaysFails, countOf, type Experiment, everFails } from '../experiment.ts'
import type { Explanation, Study } from '../study.ts'
import { missedCache } from './cache-explanation.ts'
import { besideExperiment, neighboursOf } from './concurrency.ts'

/** A fault of one run in ten gets through this many about one time in twenty. */
const RUNS_IN_COMPANY = 28
const MAX_REPEATS_IN_COMMAND = 30

/** As many runs as show a failure of this rate 19 times in 20. */
export function repeatsToShow(rate: number): number {
  const needed = Math.ceil(Math.log(0.05) / Math.log(1 - rate))
  return Math.min(MAX_REPEATS_IN_COMMAND, Math.max(1, needed))
}

const share = ({ failures }: Experiment): string => `${countOf(failures)} of ${failures.length}`

/** A failure that comes and goes may still need a warm cache. */
export async function explainRareByCache(study: Study): Promise<Explanation | undefined> {
  const { lab, victim, repeated, cold, inquiry } = study
  // Dozens of cold runs of a long prompt are too dear for what may be the model's own slip.
  const isWorthIt = !isDear(victim) || !isModelCause(victim.cause)
  if (lab.cache === 'cold' || !isWorthIt || countOf(cold.failures) > 0 || missedCache(repeated)) {
    return undefined
  }
  const contrast = { exposed: repeated, spared: cold, patient: true, random: inquiry.random }
  if (!(await failsOnlyWhen(contrast))) return undefined
  const repeats = repeatsToShow(rateOf(tallyOf(repeated.failures)))
  return withShare(study, (id) => ({
    verdict: 'cache',
    summary: `Fails at times on a warm prefix cache (${share(repeated)} runs), and not cold (${share(cold)}): try the server with prefix caching off.`,
    sequence: Array<string>(repeats + 1).fill(id),
  }))
}

/** A defect that never comes alone may come now and then in company. */
export async function explainRareByCompany(study: Study): Promise<Explanation | undefined> {
  const { victim, repeated, inquiry } = study
  const neighbours = neighboursOf(study)
  if (neighbours.length === 0 || isModelCause(victim.cause)) return undefined
  const exposed = besideExperiment(study, neighbours, 'again and again beside')
  const contrast = { exposed, spared: repeated, patient: true, random: inquiry.random }
  if (!(await everFails(exposed, RUNS_IN_COMPANY)) || !(await failsOnlyWhen(contrast))) {
    return undefined
  }
  const repeats = repeatsToShow(rateOf(tallyOf(exposed.failures)))
  return withShare(study, (id) => ({
    verdict: 'concurrency',
    summary: `Fails at times beside other requests (${share(exposed)} runs), and not alone (${share(repeated)}): suspect batching in the server.`,
    sequence: [...neighbours, ...Array<string>(repeats).fill(id)],
    needs: { parallel: neighbours.length + 1 },
  }))
}

/** The same defect in a case that does not always fail is the same fault. */
function withShare({ victim }: Study, explanationFor: (id: string) => Explanation): Explanation {
  return {
    ...explanationFor(victim.id),
    async share(other) {
      const isAlike = other.victim.cause === victim.cause && !isModelCause(victim.cause)
      if (!isAlike || (await alwaysFails(other.repeated, 4))) return undefined
      return explanationFor(other.victim.id)
    },
  }
}
