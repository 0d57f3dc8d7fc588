import { isModelCause } from '../causes.ts'
import { groupBy } from '../group-by.ts'
import type { CaseResult } from '../run/result.ts'
import type { BaselineCase } from '../run/sections/baseline.ts'
import { significant } from '../stats/summary.ts'
import type { Reference } from './baseline-lookup.ts'
import { failsByDefect } from './defect-kinds.ts'

/** A failure has grown when it is more than this many times the largest that the baseline saw. */
export const GROWTH = 2

/** A model slips in one way or another by chance, so its slips are one kind. */
function kindOf({ fault, cause }: CaseResult): string {
  return fault ?? (!cause || isModelCause(cause) ? 'wrong-behaviour' : cause)
}

/** What a baseline keeps of a case's failed trials. */
export function summariseFailures(results: readonly CaseResult[]): BaselineCase['failures'] {
  const failed = results.filter(({ outcome }) => outcome === 'fail')
  if (failed.length === 0) return undefined
  return [...groupBy(failed, kindOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([kind, alike]) => {
      const sizes = alike.flatMap(({ size }) => size ?? [])
      return { kind, size: sizes.length > 0 ? Math.max(...sizes) : undefined }
    })
}

/** Whether a result is no worse than some trial of the baseline, in score, kind and size. */
export function isKnown(result: CaseResult, reference: Reference): boolean {
  const scoredAsLow = reference.scores.some((score) => score <= (result.score ?? 0))
  return scoredAsLow && !findWorseFailure(result, reference)
}

/** How a case that failed in the baseline too now fails worse, if it does. */
export function findWorseFailure(result: CaseResult, reference: Reference): string | undefined {
  const { scores, failures, defects = [], revised, sampled } = reference
  // Another revision may name and measure the same failure otherwise.
  if (result.outcome !== 'fail' || !scores.includes(0) || revised || sampled) return undefined
  const kind = kindOf(result)
  const same = failures?.find((past) => past.kind === kind)
  if (same?.size !== undefined && (result.size ?? 0) > GROWTH * same.size) {
    const [before, after] = [same.size, result.size ?? 0].map((size) => significant(size, 3))
    return `it failed in the baseline too, but its ${kind} has grown from ${before} to ${after}`
  }
  // An older baseline has only the causes.
  const isOldKind = failures ? same !== undefined : defects.includes(result.cause ?? '')
  if (isOldKind || !failsByDefect(result)) return undefined
  return `it failed in the baseline too, but never with ${kind}`
}
