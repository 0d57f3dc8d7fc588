import type { RunRecord } from '../../src/run/record.ts'
import { blocksOf } from '../page/blocks.ts'
import { diagnosisBlocks } from '../page/diagnoses.ts'
import { terminalSections } from '../terminal/terminal-page.ts'

/** A case's diagnosis as plain text, if it has one. */
export function diagnosisText({ diagnoses }: RunRecord, caseId: string): string | undefined {
  const diagnosis = diagnoses?.find((candidate) => candidate.case === caseId)
  if (!diagnosis) return undefined
  const { verdict, sharedWith } = diagnosis
  const blocks = blocksOf(
    ...diagnosisBlocks(diagnosis),
    sharedWith && `The main experiments are those of ${sharedWith}.`,
  )
  return terminalSections([{ title: `Diagnosis: ${verdict}.`, blocks }])
}
