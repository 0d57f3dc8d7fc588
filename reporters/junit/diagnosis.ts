import type { RunRecord } from '../../src/run/record.ts'
import { renderExperiments } from '../terminal/diagnoses.ts'
import { createStyle, indent } from '../terminal/style.ts'

/** A case's diagnosis as plain text, if it has one. */
export function diagnosisText({ diagnoses }: RunRecord, caseId: string): string | undefined {
  const diagnosis = diagnoses?.find((candidate) => candidate.case === caseId)
  if (!diagnosis) return undefined
  const { verdict, summary, sharedWith, reproduce } = diagnosis
  return [
    `Diagnosis: ${verdict}. ${summary}`,
    indent(renderExperiments(diagnosis, createStyle())),
    sharedWith && `The main experiments are those of ${sharedWith}.`,
    `Reproduce: ${reproduce}`,
  ]
    .filter(Boolean)
    .join('\n')
}
