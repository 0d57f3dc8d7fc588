import { failsOnlyWhen, shareFailed } from '../contrast.ts'
import { isDear } from '../cost.ts'
import { alwaysFails, countOf, type Experiment, everFails } from '../experiment.ts'
import { privateCache, runAfter } from '../sequence.ts'
import type { Explanation, Study } from '../study.ts'
import { cacheExplanation, missedCache } from './cache-explanation.ts'
import { inconclusive } from './inconclusive.ts'
import { explainByOrder } from './order.ts'

/** Sets a cold cache against a warm one. Either may be the one that fails. */
export async function explainByCache(study: Study): Promise<Explanation | undefined> {
  const { lab, repeated, cold } = study
  if (lab.cache === 'cold') return undefined
  const failsWarm = countOf(repeated.failures) >= 2 && shareFailed(repeated.failures) >= 0.3
  if (!failsWarm) await everFails(cold, isDear(study.victim) ? 1 : 2)
  const explanation = failsWarm ? await explainWarmFailure(study) : await explainColdFailure(study)
  if (!explanation) study.ruledOut.add('the prefix cache')
  return explanation
}

async function explainColdFailure(study: Study): Promise<Explanation | undefined> {
  const { victim, repeated, cold, inquiry } = study
  if (countOf(cold.failures) === 0 || !(await alwaysFails(cold, 2))) return undefined
  const contrast = { exposed: cold, spared: warmExperiment(study), earlier: repeated.failures }
  const onlyCold = await failsOnlyWhen({ ...contrast, random: inquiry.random })
  if (!onlyCold || !cold.failures.every(Boolean)) return undefined
  const hint = victim.cause === 'timeout' ? ', so the prefill outlasts --timeout' : ''
  return {
    verdict: 'consistent',
    summary: `Fails alone and cold, every time, and passes only once its prompt is cached${hint}.`,
    sequence: [victim.id],
    needs: { cache: 'cold' },
  }
}

async function explainWarmFailure(study: Study): Promise<Explanation | undefined> {
  const { lab, victim, cold, design, inquiry } = study
  const warm = warmExperiment(study)
  if (
    !(await failsOnlyWhen({
      exposed: warm,
      spared: cold,
      lopsided: isDear(victim),
      random: inquiry.random,
    }))
  ) {
    return undefined
  }
  if (missedCache(warm)) {
    return inconclusive(
      study,
      'It passes cold and fails warm, but the server reports no cache hit.',
    )
  }
  study.provisional = cacheExplanation(study, warm, [])
  const own = design('warm from its own run only', () =>
    runAfter(lab, [victim.id], victim.id, privateCache(lab)),
  )
  if (await everFails(own, 3)) return study.provisional

  // Its own prefix does no harm, so the shared cache holds something that another request left.
  const earlier = [...own.failures, ...cold.failures]
  const traced = await explainByOrder(study, { cache: () => privateCache(lab), earlier })
  if (traced) return traced
  if (lab.marksColdPrompts) {
    const why =
      'It fails as it stands and passes with the nonce that makes a prompt cold on this engine, ' +
      'so either a cache entry is bad or that small change sways the model.'
    return inconclusive(study, why)
  }
  const summary =
    'Fails on what the shared prefix cache holds now, and passes cold or on a new one.'
  return { verdict: 'cache', summary, sequence: [victim.id] }
}

/** A run in between may have pushed the prefix out, so an unrecorded run puts it back first. */
function warmExperiment({ lab, victim, design }: Study): Experiment {
  return design('alone, warm cache', () => runAfter(lab, [victim.id], victim.id, 'shared'))
}
