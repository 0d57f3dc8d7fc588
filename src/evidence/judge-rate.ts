import type { RaisedRate } from '../run/sections/evidence.ts'
import { chanceOfWorse } from '../stats/worse.ts'
import { compareRates } from './compare-rates.ts'
import { describeRate } from './describe-rate.ts'
import { findConditions } from './find-conditions.ts'
import { type Pools, restsOnContrast } from './pools.ts'
import { suspectedConditions, tallyUnder, WRONG_VALUE } from './tally.ts'

/** Whether the counts alone show that a defect has become more common. */
export function isRaised(pools: Pools): boolean {
  return compareRates(pools, 0).some((sides) => chanceOfWorse(sides) <= sides.level)
}

/**
 * Says how a defect has become more common, if it has. `isNew` is whether the baseline never showed
 * it, and `isConfirmed` whether a case's reruns have established it.
 */
export function judgeRate(
  pools: Pools,
  { isNew, isConfirmed }: { isNew: boolean; isConfirmed: boolean },
): RaisedRate | undefined {
  const { kind, fresh, followUps, pastCases, pastFollowUps } = pools
  const conditions = findConditions(pools)
  const hadCompany = pastFollowUps.some((group) => group.conditions.includes('company'))
  // Batching moves a model's answers, and a baseline that ran one at a time never met that.
  const mayNeedCompany = suspectedConditions(followUps, kind).batch === 'company'
  if (kind === WRONG_VALUE && mayNeedCompany && !hadCompany) return undefined
  const isCacheFault = isNew && restsOnContrast(pools) && conditions.cache === 'cached'
  const isExplained = isConfirmed && Object.keys(conditions).length > 0
  if (!isRaised(pools) && !isCacheFault && !isExplained) return undefined

  const isProbed = kind === WRONG_VALUE
  const now = isProbed ? followUps : [...fresh, ...followUps]
  const baseline = tallyUnder(isProbed ? pastFollowUps : [...pastCases, ...pastFollowUps], kind)
  return {
    kind,
    conditions: Object.values(conditions),
    now: tallyUnder(now, kind, conditions),
    baseline,
    summary: describeRate({ kind, conditions, now, baseline }),
  }
}
