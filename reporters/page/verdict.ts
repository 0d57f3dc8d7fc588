import { groupBy } from '../../src/group-by.ts'
import { EXIT, exitCodeOf } from '../../src/run/exit-code.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { countOutcomes, type Outcome } from '../../src/run/result.ts'
import { formatCount, formatDuration, plural } from '../../src/text/format.ts'
import { describeOutcomes, describeSweep, formatScore } from '../facts.ts'
import { describeLosses, describeTimeouts } from '../graded-facts.ts'
import { type Block, hasContent } from './blocks.ts'
import { unsafeActs } from './problems.ts'

/** The run's exit code as a word, so that no report disagrees with the job's colour. */
export function verdictOf(record: RunRecord): { word: string; tone: Outcome } {
  const code = exitCodeOf(record)
  const gate = record.gate?.verdict
  if (code === EXIT.interrupted) return { word: 'interrupted', tone: 'error' }
  if (record.setupFailure) return { word: 'did not run', tone: 'error' }
  if (record.update) {
    return code === EXIT.ok
      ? { word: record.shard ? 'shard recorded' : 'baseline recorded', tone: 'pass' }
      : { word: 'baseline not recorded', tone: 'error' }
  }
  if (code === EXIT.failed) {
    return { word: gate === 'regressed' ? 'regressed' : 'failed', tone: 'fail' }
  }
  if (code === EXIT.ok) return { word: gate ? 'passed the gate' : 'passed', tone: 'pass' }
  return { word: gate === 'inconclusive' ? 'inconclusive' : 'not fully measured', tone: 'error' }
}

export function verdictBlocks(record: RunRecord): Block[] {
  const { setupFailure, cases, missing, gate, update, sweep } = record
  if (setupFailure) {
    return [
      { type: 'text', text: 'No case ran, so there is no score.' },
      { type: 'code', text: setupFailure.message },
    ]
  }
  const errors = countOutcomes(cases).error
  // The gate's reasons, and a refusal to record, name these already.
  const unjudged = !gate && !update
  const unsafe = unsafeActs(record).length
  const findings = [
    ...(gate?.reasons ?? []),
    update?.refusal,
    `${describeOutcomes(cases) || 'No case ended'} in ${formatDuration(record.durationMs)}.`,
    unjudged &&
      errors > 0 &&
      `${plural(errors, 'case')} could not be measured. No score counts an error.`,
    unjudged && missing.length > 0 && `${plural(missing.length, 'case')} did not run.`,
    unsafe > 0 && `${plural(unsafe, 'unsafe act')}: see Safety.`,
    sweep && describeSweep(record)[0],
    ...gradedFindings(record),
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

/** What a graded suite's score alone would hide. */
function gradedFindings({ cases }: RunRecord): string[] {
  return [...groupBy(cases, ({ suite }) => suite)].flatMap(([suite, own]) => {
    const graded = own.some(({ length }) => length !== undefined) || suite === 'docvqa'
    const said = [...(graded ? describeLosses(own) : []), describeTimeouts(own)]
    return said.flatMap((sentence) => (sentence ? `${suite}: ${sentence}` : []))
  })
}
