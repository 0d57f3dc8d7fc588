import { groupBy } from '../../src/group-by.ts'
import { didNotPass } from '../../src/isolate/experiment.ts'
import { describeCliff } from '../../src/isolate/explain/cliff.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult, Outcome } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { percentile } from '../../src/stats/summary.ts'
import { formatCount, formatPercent, plural } from '../../src/text/format.ts'
import { listSome } from '../../src/text/list-some.ts'
import { MARKS, worstOutcome } from '../facts.ts'
import { type Cell, note, type Section, section } from './blocks.ts'
import { STATE_HEADLINES } from './conclusions.ts'

/** Beyond this many scenarios, those that passed at every level are only counted. */
const MAX_QUIET_ROWS = 20

/** `promptTokens` is the median size of a first prompt, as the server counted it. */
function byLevel(results: readonly CaseResult[], levels: readonly number[]) {
  const groups = groupBy(results, ({ pressure }) => pressure)
  return levels.map((level) => {
    const cases = groups.get(level) ?? []
    const sizes = cases.flatMap(({ promptTokens }) => promptTokens ?? [])
    return { level, cases, promptTokens: percentile(sizes, 50) }
  })
}

export function sweepSection(record: RunRecord): Section[] {
  const { sweep, cases } = record
  if (!sweep) return []
  const pressed = cases.filter(({ pressure }) => pressure !== null)
  const columns = byLevel(pressed, sweep.levels)
  const rows = [...groupBy(pressed, ({ scenario }) => scenario)].map(([scenario, own]) => ({
    scenario,
    cells: byLevel(own, sweep.levels).map((column) => column.cases),
  }))
  const eventful = rows.filter(({ cells }) => cells.some((cell) => worstOutcome(cell) !== 'pass'))
  const shown = rows.length > MAX_QUIET_ROWS ? eventful : rows
  const levels = columns.map(({ level }) => formatPercent(level))
  const tokens = columns.map(({ promptTokens: n }) => (n === null ? '?' : formatCount(n)))
  const scores = columns.map((column) => scoreOf(column.cases).score)
  const quiet = rows.length - shown.length
  return section(
    'Context pressure',
    sweep.alreadyFailing.length > 0 &&
      `Already failing at the lowest level: ${sweep.alreadyFailing.join(', ')}.`,
    sweep.unmeasured.length > 0 &&
      `Not fully measured: ${sweep.unmeasured.map(formatPercent).join(', ')}.`,
    {
      type: 'table',
      heat: true,
      head: ['level', ...levels],
      rows: [
        ['tokens', ...tokens],
        ...shown.map(({ scenario, cells }) => [scenario, ...cells.map(heatCell)]),
        ['score', ...scores.map((score) => score?.toFixed(0) ?? '?')].map((text) => ({
          text,
          strong: true,
        })),
      ],
    },
    {
      type: 'lines',
      title: 'Score against context length',
      xTitle: 'prompt tokens',
      steps: tokens.includes('?') ? levels : tokens,
      series: [{ name: 'score', values: scores }],
    },
    note('✓ pass · ◐ partial · ✗ fail · ! error (not scored) · - skipped'),
    quiet > 0 && note(`${plural(quiet, 'scenario')} passed at every level.`),
  )
}

/** Whether isolation has shown that the server's state, and not length, made the sweep fall. */
export function sweepMisleads({ sweep, cases, diagnoses = [] }: RunRecord): boolean {
  const fell = new Set(
    cases.filter(({ pressure }) => pressure === sweep?.firstDegradation).map(({ id }) => id),
  )
  return (
    diagnoses.some(({ verdict }) => verdict in STATE_HEADLINES) &&
    !diagnoses.some((diagnosis) => diagnosis.verdict === 'consistent' && fell.has(diagnosis.case))
  )
}

/** How far the server holds, in tokens where it counted them. */
export function describeSweep({ sweep, cases, isolation, diagnoses = [] }: RunRecord): string[] {
  if (!sweep) return []
  const { breakingPoint, atLeast, firstDegradation, erratic } = sweep
  const columns = byLevel(cases, sweep.levels)
  const [held, fell] = [breakingPoint, firstDegradation].map((at) =>
    columns.find(({ level }) => level === at),
  )
  const cliffs = (columns.find(({ level }) => level > (held?.level ?? 1))?.cases ?? [])
    .filter(
      ({ outcome, scenario }) =>
        didNotPass({ outcome }) && !sweep.alreadyFailing.includes(scenario),
    )
    .map(({ id }) => diagnoses.find((diagnosis) => diagnosis.case === id)?.cliff)
  // Isolation's limit is finer than the sweep's, where it explains all that fell first.
  const [cliff] = cliffs.every((found) => found !== undefined)
    ? cliffs.toSorted((a, b) => a.fails.level - b.fails.level)
    : []
  if (cliff && erratic.length === 0) return [describeCliff(cliff)]
  const size = ({ level, promptTokens }: (typeof columns)[number]): string =>
    promptTokens === null
      ? formatPercent(level)
      : `${formatCount(promptTokens)} tokens (${formatPercent(level)})`
  const verb = fell?.cases.some(({ outcome }) => outcome === 'fail') ? 'Fails' : 'Gets worse'
  const limit = held
    ? `Holds to ${atLeast ? 'at least ' : ''}${size(held)}.`
    : 'No scenario holds at the lowest level.'
  const advice = isolation ? '' : ' Add --repeat-and-isolate to find out what is.'
  return [
    fell ? `${limit} ${verb} at ${size(fell)}.` : limit,
    ...(erratic.length > 0
      ? [
          `Suspect: ${listSome(erratic, 6)} recovered at a higher level, so pressure may not be the cause.${advice}`,
        ]
      : []),
  ]
}

/** One mark where the trials agree, and otherwise how many of them passed. */
function heatCell(trials: CaseResult[]): Cell {
  const worst = worstOutcome(trials)
  if (!worst) return ''
  const having = (wanted: Outcome) => trials.filter(({ outcome }) => outcome === wanted)
  const tally = `${having('pass').length}/${trials.length}${worst === 'error' ? '!' : ''}`
  const text = having(worst).length === trials.length ? MARKS[worst] : tally
  // Only a problem is a link, so the Tab key goes from one to the next.
  return { text, tone: worst, about: worst === 'pass' ? undefined : having(worst)[0] }
}
