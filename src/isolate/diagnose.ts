import { countOf } from './experiment.ts'
import { explainByCache } from './explain/cache.ts'
import { explainByChance } from './explain/chance.ts'
import { explainByConcurrency } from './explain/concurrency.ts'
import { explainLastingFailure } from './explain/lasting.ts'
import { explainByOrder } from './explain/order.ts'
import { explainByPeriod } from './explain/periodic.ts'
import { StillFailing } from './replay.ts'
import type { Explanation, Study } from './study.ts'

/** Enough to meet a fault whose period is six or less. */
const OPENING_RUNS = 6

/** Runs experiments, the cheapest telling one first, until one explanation stands. */
export async function diagnose(study: Study): Promise<Explanation> {
  const { lab, repeated } = study
  while (repeated.failures.length < OPENING_RUNS) await repeated.run()

  // State that leaks lets a first run through, so that one does not count.
  const lasting = repeated.failures.slice(1).every(Boolean)
  let explanation = lasting ? await explainLastingFailure(study) : undefined
  if (countOf(repeated.failures) > 0) {
    explanation ??= await explainByPeriod(study, lasting ? repeated.failures.length : 0)
  }
  explanation ??= await explainByCache(study)
  if (explanation) return explanation

  // What the run left behind may have worn off by now.
  if (repeated.failures.every(Boolean)) await repeated.run()
  if (!failsOftenAlone(study)) {
    try {
      const health = { cache: () => lab.cache, earlier: resultsAlone(study) }
      explanation = (await explainByConcurrency(study)) ?? (await explainByOrder(study, health))
    } catch (error) {
      if (!(error instanceof StillFailing)) throw error
      explanation = await explainLastingFailure(study, 'since-passing')
    }
  }
  return explanation ?? explainByChance(study)
}

/** Then neither its neighbours nor its predecessors are needed, and replaying them is dear. */
function failsOftenAlone(study: Study): boolean {
  const alone = resultsAlone(study)
  return countOf(alone) >= Math.max(4, alone.length / 4)
}

/** From the first pass on, since pollution left over from the run itself can spoil the first few. */
function resultsAlone({ repeated: { failures }, cold }: Study): boolean[] {
  return [...failures.slice(Math.max(0, failures.indexOf(false))), ...cold.failures]
}
