import { groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import type { Placing } from '../run/execute/executor.ts'
import { toCase } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import type { BaselineLookup, Reference } from './baseline-lookup.ts'
import { defectKinds } from './defect-kinds.ts'
import { judgeCase } from './judge-case.ts'
import { createFaultTally } from './one-fault.ts'
import { type Standing, standingOf } from './standing.ts'

/** A batch of reruns is at most this many times the tries before it. */
const GROWTH = 4

interface ConfirmerOptions {
  lookup: BaselineLookup
  cases: readonly Case[]
  /** Those that a resumed run has made already. */
  reruns: readonly CaseResult[]
  rerun(testCase: Case, placing?: Placing): Promise<CaseResult>
  /** How many cases the server runs at once. */
  width(): number
  /** The verdict is known, and no rerun could change it. */
  isSettled(): boolean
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
  width,
  isSettled,
}: ConfirmerOptions): FailureConfirmer {
  const keyOf = ({ id }: { id: string }): string => untrialledId(id)
  const planned = groupBy(cases, keyOf)
  const earlier = groupBy(reruns, keyOf)
  const seen = new Map<string, CaseResult[]>()

  const faults = createFaultTally(lookup)
  /** By symptom: the last case that is in line for a batch of reruns. */
  const lines = new Map<string, Promise<void>>()
  /** A new defect in a second case is seldom a stray, so that case gets its batch at once. */
  const newDefects = new Set<string>()

  /** Adds reruns to `tries`, `most` at once, and tells whether it added any. */
  async function rerunOnce(
    testCase: Case,
    tries: CaseResult[],
    reference: Reference,
    most: number,
  ): Promise<boolean> {
    const judgement = judgeCase(tries, reference, lookup)
    if (judgement.state !== 'suspect' || isSettled() || faults.evidenceAgainst(tries, judgement)) {
      return false
    }
    // New trials, since a server that honours the seed would only repeat itself.
    const last = Math.max(...tries.map(({ trial }) => trial))
    const length = Math.max(1, Math.min(most, judgement.needs - tries.length))
    const batch = Array.from({ length }, (_, at) => toCase(testCase.suite, testCase, last + at + 1))
    const placing = judgement.alone && { alone: true }
    tries.push(...(await Promise.all(batch.map((again) => rerun(again, placing)))))
    return true
  }

  /** One rerun clears most failures. The rest take turns, since one case may explain the others. */
  async function confirm(testCase: Case, tries: CaseResult[], reference: Reference): Promise<void> {
    const judgementNow = () => judgeCase(tries, reference, lookup)
    const first = judgementNow()
    const symptom = faults.symptomOf(tries)
    if (first.state === 'suspect' && !first.alone && !newDefects.has(symptom)) {
      if (defectKinds(tries[0] as CaseResult).some(lookup.isNewDefect)) newDefects.add(symptom)
      await rerunOnce(testCase, tries, reference, 1)
    }
    if (judgementNow().state !== 'suspect') return faults.count(tries, judgementNow())
    const turn = Promise.resolve(lines.get(symptom)).then(async () => {
      while (await rerunOnce(testCase, tries, reference, Math.min(width(), GROWTH * tries.length)));
      faults.count(tries, judgementNow())
    })
    lines.set(symptom, turn)
    await turn
  }

  return {
    async review(testCase, result) {
      const key = keyOf(result)
      const tries = [...(seen.get(key) ?? []), result]
      seen.set(key, tries)
      const reference = lookup.referenceOf(result)
      if (typeof reference === 'string' || tries.length !== planned.get(key)?.length) return
      tries.push(...(earlier.get(key) ?? []))
      await confirm(testCase, tries, reference)
    },
    standingOf(result) {
      const tries = seen.get(keyOf(result)) ?? [result]
      const count = planned.get(keyOf(result))?.length ?? 1
      const own = { trials: tries.slice(0, count), reruns: tries.slice(count) }
      return standingOf(result, own, lookup, faults)
    },
  }
}
