import type { CaseResult } from '../run/result.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { defectKinds } from './defect-kinds.ts'
import type { CaseJudgement } from './judge-case.ts'

/** A wrong answer may be noise, so it takes more of those to make a pattern than of a new defect. */
const WRONG_ANSWERS = 3

/** Confirmed losses by their symptom. Once it is established, one more rerun would tell nothing. */
export interface FaultTally {
  symptomOf(tries: readonly CaseResult[]): string
  count(tries: readonly CaseResult[], judgement: CaseJudgement): void
  /** How a case is worse: by its own judgement, or as a suspect with an established symptom. */
  evidenceAgainst(tries: readonly CaseResult[], judgement: CaseJudgement): string | undefined
}

export function createFaultTally({ isNewDefect }: BaselineLookup): FaultTally {
  const confirmed = new Map<string, number>()
  function symptomOf([first]: readonly CaseResult[]): { name: string; needed: number } {
    const defect = first && defectKinds(first).find(isNewDefect)
    if (defect) return { name: defect, needed: 1 }
    const name = first?.cause ?? (first?.watch ? 'a slowdown' : 'a lower score')
    return { name, needed: WRONG_ANSWERS }
  }
  return {
    symptomOf: (tries) => symptomOf(tries).name,
    count(tries, { state }) {
      if (state !== 'regressed' || tries[0]?.score === null) return
      const { name } = symptomOf(tries)
      confirmed.set(name, (confirmed.get(name) ?? 0) + 1)
    },
    evidenceAgainst(tries, judgement) {
      if (judgement.state !== 'suspect')
        return judgement.state === 'held' ? undefined : judgement.evidence
      const { name, needed } = symptomOf(tries)
      if ((confirmed.get(name) ?? 0) < needed) return undefined
      return `it showed ${name}, a fault that other cases have confirmed`
    },
  }
}
