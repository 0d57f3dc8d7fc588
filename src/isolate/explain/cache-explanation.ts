import { isModelCause } from '../../causes.ts'
import { formatCount } from '../../text/format.ts'
import { isDear } from '../cost.ts'
import { alwaysFails, didNotPass, type Experiment, everFails } from '../experiment.ts'
import type { Laboratory, Observation } from '../laboratory.ts'
import { nameCases, privateCache, runAfter } from '../sequence.ts'
import type { Explanation, Study } from '../study.ts'

/** The most tokens that a failing run took from the cache. `null` when the server does not say. */
function largestHit({ observations }: Experiment): number | null {
  const hits = observations.filter(didNotPass).flatMap(({ totals }) => totals.cachedTokens ?? [])
  return hits.length === 0 ? null : Math.max(...hits)
}

export function missedCache(warm: Experiment): boolean {
  return largestHit(warm) === 0
}

/** `culprits` are the cases that warm the cache. With none, the case does so itself. */
export function cacheExplanation(
  { victim }: Study,
  warm: Experiment,
  culprits: string[],
): Explanation {
  const hit = largestHit(warm)
  const hasSeveral = victim.totals.requests > 1
  const evidence =
    hit === null
      ? 'the server does not report hits'
      : `${formatCount(hit)} tokens were cached${hasSeveral ? ' in all' : ''}`
  const source = culprits.length > 0 ? ` from ${nameCases(culprits)}` : ''
  return {
    verdict: 'cache',
    summary: `Fails on a warm prefix cache${source} (${evidence}) and passes cold: try the server with prefix caching off.`,
    culprits,
    sequence: [...(culprits.length > 0 ? culprits : [victim.id]), victim.id],
    async share(other) {
      const { lab, design, cold } = other
      const { id, cause } = other.victim
      if (cause !== victim.cause || culprits.includes(id)) return undefined
      const before = culprits.length > 0 ? culprits : [id]
      // A private cache and a cold run would each prefill a long prompt again.
      const isAlike = other.victim.group === victim.group || !isModelCause(cause)
      const isWarmOnly = isDear(other.victim) && isAlike
      const own = design(warm.name, () => {
        if (!isWarmOnly) return runAfter(lab, before, id, privateCache(lab))
        return culprits.length > 0 ? runAfter(lab, culprits, id, 'shared') : runWarm(lab, id)
      })
      const failsWarm = (await alwaysFails(own, isWarmOnly ? 1 : 3)) && !missedCache(own)
      const holds = failsWarm && (isWarmOnly || !(await everFails(cold, 2)))
      return holds ? cacheExplanation(other, own, culprits) : undefined
    },
  }
}

/** A run that mostly missed the cache only serves to warm it. */
async function runWarm(lab: Laboratory, id: string): Promise<Observation> {
  const first = await lab.run(id, 'shared')
  const { promptTokens, cachedTokens } = first.totals
  const wasWarm = didNotPass(first) && (cachedTokens ?? 0) > (promptTokens ?? 0) / 2
  return wasWarm ? first : lab.run(id, 'shared')
}
