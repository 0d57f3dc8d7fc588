import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { mean } from '../stats/summary.ts'

/** What two runs are paired on: one scenario at one level, with all of its trials. */
export interface CaseTrials {
  /** A case id without the trial. */
  id: string
  /** The first trial, which stands for what the trials share. */
  first: CaseResult
  trials: CaseResult[]
  /** The mean over the scored trials. */
  score: number | null
}

export function questionsOf(results: readonly CaseResult[]): Map<string, CaseTrials> {
  const questions = new Map<string, CaseTrials>()
  for (const [id, trials] of groupBy(results, (result) => untrialledId(result.id))) {
    const score = mean(trials.flatMap((trial) => trial.score ?? []))
    questions.set(id, { id, first: trials[0], trials, score })
  }
  return questions
}

export type Mismatch = 'seed' | 'data' | 'revision' | 'window'

/** Why two cases with one id were not asked the same thing, if they were not. */
export function findMismatch(
  [runA, caseA]: [RunRecord, CaseResult],
  [runB, caseB]: [RunRecord, CaseResult],
): Mismatch | undefined {
  if (runA.settings.seed !== runB.settings.seed) return 'seed'
  if (runA.datasets[caseA.suite]?.hash !== runB.datasets[caseB.suite]?.hash) return 'data'
  if (caseA.revision !== caseB.revision) return 'revision'
  // A level is a share of the window, so in another window it is another prompt.
  if (caseA.pressure !== null && runA.server.contextSize !== runB.server.contextSize) {
    return 'window'
  }
  return undefined
}
