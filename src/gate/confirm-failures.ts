import { groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import { toCase } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import type { EXCUSES } from '../run/sections/gate.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { judgeCase } from './judge-case.ts'
import { isKnown } from './known-failure.ts'
import { createFaultTally } from './one-fault.ts'

/** How one result stands against the baseline, before the suites are judged as wholes. */
export type Standing =
  { state: 'regressed'; evidence: string } | { state: keyof typeof EXCUSES | 'incomparable' }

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

/** Reruns follow at once, while the case's prefix is still cached, until one fault explains the rest. */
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

  const faults = createFaultTally(lookup)

  return {
    async review(testCase, result) {
      const key = keyOf(result)
      const tries = [...(seen.get(key) ?? []), result]
      seen.set(key, tries)
      const reference = lookup.referenceOf(result)
      if (typeof reference === 'string' || tries.length !== planned.get(key)?.length) return
      tries.push(...(earlier.get(key) ?? []))
      let finding = judgeCase(tries, reference, lookup)
      while (finding.state === 'suspect' && !faults.evidenceAgainst(tries, finding)) {
        // A new trial, since a server that honours the seed would only repeat itself.
        const trial = Math.max(...tries.map(({ trial }) => trial)) + 1
        tries.push(await rerun(toCase(testCase.suite, testCase, trial)))
        finding = judgeCase(tries, reference, lookup)
      }
      faults.count(tries, finding)
    },
    standingOf(result) {
      const reference = lookup.referenceOf(result)
      if (typeof reference === 'string') return { state: 'incomparable' }
      const tries = seen.get(keyOf(result)) ?? [result]
      const finding = judgeCase(tries, reference, lookup)
      const evidence = faults.evidenceAgainst(tries, finding)
      if (evidence) return { state: 'regressed', evidence }
      if (reference.newInPreset) return { state: 'unrecorded' }
      if (reference.scores.length === 0) return { state: 'incomparable' }
      return { state: isKnown(result, reference) ? 'known' : 'unconfirmed' }
    },
  }
}
