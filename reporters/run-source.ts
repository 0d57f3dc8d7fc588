import { findMismatch, questionsOf } from '../src/compare/questions.ts'
import { untrialledId } from '../src/run/case-id.ts'
import type { RunRecord } from '../src/run/record.ts'
import type { CaseResult } from '../src/run/result.ts'
import type { Transcript } from '../src/run/transcript.ts'

/** A run, with a way to its transcripts. Only those that fit on the page are asked for. */
export interface RunSource {
  record: RunRecord
  transcriptOf?(result: CaseResult): Transcript | undefined
}

/** Finds the result of the same case in an older run, where the two can be paired. */
export function pairWith(
  record: RunRecord,
  old: RunRecord | undefined,
): (result: CaseResult) => CaseResult | undefined {
  const questions = questionsOf(old?.cases ?? [])
  return (result) => {
    const question = questions.get(untrialledId(result.id))
    const match = question?.trials.find(({ trial }) => trial === result.trial) ?? question?.first
    return old && match && !findMismatch([old, match], [record, result]) ? match : undefined
  }
}
