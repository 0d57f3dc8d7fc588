import { groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import { toCase } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { isKnown, judgeCase } from './judge-case.ts'

/** How one result stands against the baseline, before the suites are judged as wholes. */
export type Standing =
  { state: 'regressed'; evidence: string } | { state: 'known' | 'unconfirmed' | 'incomparable' }

interface ConfirmerOptions {
  lookup: BaselineLookup
  cases: readonly Case[]
  /** Those that a resumed run has made already. */
  reruns: readonly CaseResult[]
  rerun(testCase: Case): Promise<CaseResult>
}

export interface FailureConfirmer {
  /** Takes a case's result. After its last trial, it reruns the case for as long as it looks worse. */
  review(testCase: Case, result: CaseResult): Promise<void>
  /** Final once all of the case's trials have been reviewed. */
  standingOf(result: CaseResult): Standing
}

/** Reruns follow at once, while the case's prefix is still cached, and depend on no other case. */
export function createFailureConfirmer({
  lookup,
  cases,
  reruns,
  rerun,
}: ConfirmerOptions): FailureConfirmer {
  const keyOf = ({ id }: { id: string }): string => untrialledId(id)
  const planned = groupBy(cases, keyOf)
  const earlier = groupBy(reruns, keyOf)
  const seen = new Map<string, CaseResult[]>()

  return {
    async review(testCase, result) {
      const key = keyOf(result)
      const tries = [...(seen.get(key) ?? []), result]
      seen.set(key, tries)
      const reference = lookup.referenceOf(result)
      if (typeof reference === 'string' || tries.length !== planned.get(key)?.length) return
      tries.push(...(earlier.get(key) ?? []))
      while (judgeCase(tries, reference, lookup).state === 'suspect') {
        // A new trial, since a server that honours the seed would only repeat itself.
        const trial = Math.max(...tries.map(({ trial }) => trial)) + 1
        tries.push(await rerun(toCase(testCase.suite, testCase, trial)))
      }
    },
    standingOf(result) {
      const reference = lookup.referenceOf(result)
      if (typeof reference === 'string') return { state: 'incomparable' }
      const finding = judgeCase(seen.get(keyOf(result)) ?? [result], reference, lookup)
      if (finding.state === 'regressed') return finding
      return { state: isKnown(result, reference) ? 'known' : 'unconfirmed' }
    },
  }
}
