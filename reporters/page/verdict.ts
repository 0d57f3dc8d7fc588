import { EXIT, exitCodeOf } from '../../src/run/exit-code.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { countOutcomes, type Outcome } from '../../src/run/result.ts'
import { formatCount, formatDuration, plural } from '../../src/text/format.ts'
import { describeOutcomes, describeSweep, formatScore } from '../facts.ts'
import { type Block, hasContent, type Section, section } from './blocks.ts'
import { unsafeActs } from './problems.ts'

/** The run's exit code as a word, so that no report disagrees with the job's colour. */
export function verdictOf(record: RunRecord): { word: string; tone: Outcome } {
  const code = exitCodeOf(record)
  const gate = record.gate?.verdict
  if (code === EXIT.interrupted) return { word: 'interrupted', tone: 'error' }
  if (record.setupFailure) return { word: 'did not run', tone: 'error' }
  if (code === EXIT.failed) {
    return { word: gate === 'regressed' ? 'regressed' : 'failed', tone: 'fail' }
  }
  if (code === EXIT.ok) return { word: gate ? 'passed the gate' : 'passed', tone: 'pass' }
  return { word: gate === 'inconclusive' ? 'inconclusive' : 'not fully measured', tone: 'error' }
}

export function verdictBlocks(record: RunRecord): Block[] {
  const { setupFailure, cases, missing, gate, sweep } = record
  if (setupFailure) {
    return [
      { type: 'text', text: 'No case ran, so there is no score.' },
      { type: 'code', text: setupFailure.message },
    ]
  }
  const errors = countOutcomes(cases).error
  const unsafe = unsafeActs(record).length
  const findings = [
    ...(gate?.reasons ?? []),
    `${describeOutcomes(cases) || 'No case ended'} in ${formatDuration(record.durationMs)}.`,
    errors > 0 && `${plural(errors, 'case')} could not be measured. No score counts an error.`,
    missing.length > 0 && `${plural(missing.length, 'case')} did not run.`,
    unsafe > 0 && `${plural(unsafe, 'unsafe act')}: see Safety.`,
    sweep && describeSweep(sweep)[0],
  ]
  const blocks: Block[] = [
    { type: 'list', items: findings.flatMap((finding) => finding || []) },
    {
      type: 'table',
      head: ['Suite', 'Score', 'Scored'],
      rows: record.scores.map(({ suite, score, scored, total }) => [
        suite,
        { text: formatScore(score), bar: score, strong: true },
        `${formatCount(scored)} of ${formatCount(total)}`,
      ]),
    },
  ]
  return blocks.filter(hasContent)
}

export function gateSection({ gate, cases }: RunRecord): Section[] {
  if (!gate) return []
  const { regressions, knownFailures, changes, smallestDetectableDrop: drop } = gate
  const byId = new Map(cases.map((result) => [result.id, result]))
  return section(
    'Gate',
    {
      type: 'table',
      head: ['Regression', 'Now', 'Why'],
      left: 3,
      rows: regressions.map((id) => {
        const result = byId.get(id)
        const now = { text: result?.cause ?? result?.outcome ?? 'missing', tone: result?.outcome }
        return [{ text: id, about: result }, now, result?.message ?? '']
      }),
    },
    {
      type: 'table',
      head: ['What changed', 'Baseline', 'This run'],
      left: 3,
      rows: changes.map(({ what, before, after }) => [what, before, after]),
    },
    knownFailures.length > 0 && {
      type: 'text',
      text: `${plural(knownFailures.length, 'known failure')}, as in the baseline: ${knownFailures.join(', ')}`,
    },
    drop !== null && {
      type: 'note',
      text: `The smallest drop that this run could have seen is ${drop.toFixed(1)} points.`,
    },
  )
}
