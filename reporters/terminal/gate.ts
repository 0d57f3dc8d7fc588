import { groupBy } from '../../src/group-by.ts'
import { untrialledId } from '../../src/run/case-id.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { Gate } from '../../src/run/sections/gate.ts'
import { plural, shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { describeChange } from '../gate-facts.ts'
import { indent, type Style } from './style.ts'

const MAX_SHOWN = 10
const MAX_NAMED = 6
const COLORS = { pass: 'green', regressed: 'red', inconclusive: 'yellow' } as const

export function renderGate(record: RunRecord, style: Style): string | undefined {
  const { gate } = record
  if (!gate) return renderUpdate(record, style)
  const { colors } = style
  const changes = gate.changes.map((change) => oneLine(shorten(describeChange(change), 400)))
  const lines = [
    ...gate.reasons.map(oneLine),
    ...renderRegressions(gate, style),
    ...(changes.length > 0 ? ['Changed since the baseline:', indent(changes.join('\n'))] : []),
    ...describeLimits(gate, record.reruns?.length ?? 0).map(colors.dim),
  ]
  return `${colors.bold(colors[COLORS[gate.verdict]](`Gate: ${gate.verdict}`))}\n${indent(lines.join('\n'))}`
}

function renderRegressions({ regressions, evidence = {} }: Gate, { colors }: Style): string[] {
  const groups = [...groupBy(regressions, (id) => evidence[id] ?? '')]
  const lines = groups.slice(0, MAX_SHOWN).map(([why, members]) => {
    const ids = [...new Set(members.map(untrialledId))]
    const more = ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : ''
    return `${colors.red('✗')} ${colors.bold(ids.slice(0, MAX_NAMED).join(', '))}${more}\n${indent(oneLine(why))}`
  })
  const rest = groups.slice(MAX_SHOWN).flatMap(([, ids]) => ids).length
  return rest > 0 ? [...lines, `The record has ${rest} more.`] : lines
}

function describeLimits(gate: Gate, reruns: number): string[] {
  const { baselineRun, knownFailures, unconfirmed = [], smallestDetectableDrop: drop } = gate
  if (baselineRun === null) return []
  const counts = [
    plural(knownFailures.length, 'known failure'),
    ...(unconfirmed.length > 0 ? [`${unconfirmed.length} more within noise`] : []),
    plural(reruns, 'rerun'),
  ]
  const power =
    drop === null
      ? 'Too few cases compare to see a loss that is spread thinly.'
      : `The smallest spread-out drop that this run could have seen is ${drop} points.`
  return [
    `Baseline ${oneLine(baselineRun)}: ${counts.join(', ')}.`,
    ...(drop === null && gate.verdict !== 'pass' ? [] : [power]),
  ]
}

function renderUpdate({ update, cases, shard }: RunRecord, { colors }: Style): string | undefined {
  if (!update) return undefined
  const file = oneLine(update.file)
  if (update.refusal !== null) {
    return `${colors.bold(colors.yellow(`Baseline: ${file} was not written`))}\n${indent(oneLine(update.refusal))}`
  }
  if (shard) return `Baseline: the merge of all ${shard.count} shards will write ${file}.`
  const groups = [...groupBy(cases, ({ id }) => untrialledId(id)).values()]
  const varied = groups.filter((trials) => new Set(trials.map(({ score }) => score)).size > 1)
  const failing = groups.filter((trials) => trials.every(({ outcome }) => outcome === 'fail'))
  const summary = `${plural(groups.length, 'case')} from ${plural(cases.length, 'trial')}: ${failing.length} always failed and ${varied.length} varied.`
  return `${colors.bold(colors.green(`Baseline: recorded in ${file}`))}\n${indent(summary)}`
}
