import { groupsOf } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import type { Reference } from './baseline-lookup.ts'
import { failsByDefect } from './defect-kinds.ts'

/**
 * The tries that may be mere batch noise: wrong answers in company, where the baseline ran the case
 * alone and it has not gone wrong alone since. A GPU repeats a lone request exactly, and no batch.
 */
export function findBatchNoise(tries: readonly CaseResult[], reference: Reference): CaseResult[] {
  const { replies, scores, sampled } = reference
  if (sampled || tries[0]?.selfChecked) return []
  const best = Math.max(...scores)
  const short = tries.filter(({ score }) => score !== null && score < best)
  if (short.length === 0 || short.some(({ company }) => !company)) return []
  if (groupsOf(replies).some(({ conditions }) => conditions.includes('company'))) return []
  return short.filter((result) => !failsByDefect(result))
}
