import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { Diagnosis } from '../../src/run/sections/diagnosis.ts'
import { plainMark } from '../terminal/style.ts'
import { type Block, firstOf, type Section, section } from './blocks.ts'

const MAX_DIAGNOSES = 15

export function diagnosesSection({ diagnoses = [] }: RunRecord): Section[] {
  const sharers = groupBy(diagnoses, ({ sharedWith, verdict }) => `${sharedWith} ${verdict}`)
  const byCase = new Map(diagnoses.map((diagnosis) => [diagnosis.case, diagnosis]))
  const leading = diagnoses.filter(
    ({ sharedWith = '', verdict }) => byCase.get(sharedWith)?.verdict !== verdict,
  )
  const alike = ({ case: id, verdict }: Diagnosis): string => {
    const ids = sharers.get(`${id} ${verdict}`)?.map((other) => other.case)
    return ids ? `The same holds for ${ids.join(', ')}.` : ''
  }
  const [shown, rest] = firstOf(leading, MAX_DIAGNOSES)
  const blocks = shown.flatMap((diagnosis): Block[] => [
    { type: 'heading', text: `${diagnosis.case}: ${diagnosis.verdict}` },
    { type: 'text', text: diagnosis.summary },
    { type: 'list', items: diagnosis.culprits.map((id) => `Culprit: ${id}`) },
    {
      type: 'table',
      head: ['Experiment', 'Outcomes'],
      left: 2,
      rows: diagnosis.experiments.map(({ name, outcomes }) => [
        name,
        outcomes.map(plainMark).join(' '),
      ]),
    },
    { type: 'code', text: diagnosis.reproduce },
    { type: 'note', text: alike(diagnosis) },
  ])
  return section('Diagnoses', ...blocks, { type: 'note', text: rest ?? '' })
}
