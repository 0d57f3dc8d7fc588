import { describeSinceFirst } from '../../src/gate/first-baseline.ts'
import { groupBy } from '../../src/group-by.ts'
import { untrialledId } from '../../src/run/case-id.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { sum } from '../../src/stats/summary.ts'
import { plural, shorten } from '../../src/text/format.ts'
import { listSome } from '../../src/text/list-some.ts'
import { describeChange } from '../facts.ts'
import { type Block, blocksOf, note, type Section, section } from './blocks.ts'

/** What the run was held against. The gate's reasons are in the verdict, and its regressions are findings. */
export function gateSection(record: RunRecord, brief = false): Section[] {
  const { gate, reruns = [], followUps = [] } = record
  if (!gate) return []
  const { knownFailures, unconfirmed = [], baselineRun, smallestDetectableDrop: drop } = gate
  const excused = (what: string, ids: string[]): string | false =>
    ids.length > 0 && `${what}: ${listSome([...new Set(ids.map(untrialledId))], 12)}`
  return section(
    `Gate: ${gate.verdict}`,
    ...(brief ? changeBlocks(record) : []),
    excused('Known failures', knownFailures),
    excused("Failed within the baseline's noise", unconfirmed),
    baselineRun !== null &&
      note(
        `The baseline is from the run ${baselineRun}.`,
        reruns.length > 0 &&
          `${plural(reruns.length, 'rerun')} checked the cases that looked worse.`,
        followUps.length > 0 &&
          `${plural(sum(followUps.map(({ totals }) => totals.requests)), 'small request')} measured how often defects come.`,
        drop !== null &&
          drop < 100 &&
          `Wrong answers that pass on a rerun would have failed the gate if they had cost ${drop} points of the score.`,
      ),
  )
}

/** How the server differs from the baseline's, and what has added up since the first one. */
export function changeBlocks({ gate }: RunRecord): Block[] {
  const changes = (gate?.changes ?? []).map((change) => shorten(describeChange(change), 400))
  return blocksOf(
    changes.length > 0 && 'Changed since the baseline:',
    { type: 'list', items: changes },
    describeSinceFirst(gate?.sinceFirst),
  )
}

/** What became of the baseline of a run that records one. */
export function describeUpdate({
  update,
  cases: first,
  reruns = [],
  shard,
}: RunRecord): string | undefined {
  const cases = [...first, ...reruns]
  if (!update) return undefined
  if (update.refusal !== null)
    return [`${update.file} was not written.`, ...(update.worse ?? []), update.refusal].join(' ')
  if (shard) return `The merge of all ${shard.count} shards will write ${update.file}.`
  const groups = [...groupBy(cases, ({ id }) => untrialledId(id)).values()]
  const varied = groups.filter((trials) => new Set(trials.map(({ score }) => score)).size > 1)
  const failing = groups.filter((trials) => trials.every(({ outcome }) => outcome === 'fail'))
  const summary = `Recorded in ${update.file}: ${plural(groups.length, 'case')} from ${plural(cases.length, 'trial')}, of which ${failing.length} always failed and ${varied.length} varied.`
  return [...(update.worse ?? []), summary].join(' ')
}
