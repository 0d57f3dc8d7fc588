import { type CaseTrials, questionsOf } from '../../src/compare/questions.ts'
import { keptServer } from '../../src/gate/conditions.ts'
import { DEFAULT_LIMIT, formatKl } from '../../src/probabilities/shift.ts'
import { differences } from '../../src/run/differences.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { figureKey, type JudgedFigure } from '../../src/run/sections/speed.ts'
import { describeChange as describeSpeed } from '../../src/speed/describe-speed.ts'
import { mean } from '../../src/stats/summary.ts'
import { chanceOfWorse, rateOf } from '../../src/stats/worse.ts'
import { shorten } from '../../src/text/format.ts'
import { describeChange, formatScore, formatShare } from '../facts.ts'
import { defectsOf, driftOf, tallyOfDefect } from './measures.ts'

const NOTABLE_POINTS = 5
const NOTABLE_SPEED = 0.08
const SIGNIFICANCE = 0.01

/** For each of a target's runs, oldest first, a sentence on each thing that changed with it. */
export function changesByRun(records: readonly RunRecord[]): string[][] {
  const suites = [...new Set(records.flatMap(({ suites }) => suites))]
  const kinds = [...new Set(records.flatMap((record) => [...defectsOf(record).bad.keys()]))]
  const keys = [...new Set(records.flatMap(({ speed = [] }) => speed.map(figureKey)))]
  const series = [
    follow(
      records,
      (record) => (record.server.engine ? keptServer(record) : undefined),
      serverChange,
    ),
    ...suites.map((suite) => followScore(records, suite)),
    ...keys.map((key) => follow(records, (record) => speedOf(record, key), speedChange)),
    follow(records, (record) => driftOf(record) ?? (record.update && 0), driftChange),
    ...kinds.map((kind) => followDefect(records, kind)),
  ]
  return records.map((_, at) => series.flatMap((changes) => changes[at] ?? []))
}

/**
 * Holds each value against the one at which it last changed, and not against the run before, so
 * that small steps are named once they add up. A change that is taken back returns to the old mark.
 */
function follow<T>(
  records: readonly RunRecord[],
  read: (record: RunRecord) => T | undefined,
  describe: (before: T, after: T, record: RunRecord) => string | undefined,
): (string | undefined)[] {
  let mark: T | undefined
  return records.map((record) => {
    const value = read(record)
    if (value === undefined) return undefined
    const change = mark === undefined ? undefined : describe(mark, value, record)
    if (mark === undefined || change) mark = value
    return change
  })
}

function serverChange(before: Record<string, unknown>, after: Record<string, unknown>) {
  const changes = differences(before, after).filter(({ what }) => what !== 'fingerprint')
  return changes.map((change) => shorten(describeChange(change), 160)).join('; ') || undefined
}

/** Only the cases that both runs scored count, since a run may be narrowed or end early. */
function followScore(records: readonly RunRecord[], suite: string): (string | undefined)[] {
  const known = new Map<string, number>()
  const pointsOf = ({ score }: CaseTrials): number => 100 * (score ?? 0)
  return records.map((record) => {
    const scored = record.cases.filter((result) => result.suite === suite && result.score !== null)
    const questions = [...questionsOf(scored).values()]
    const shared = questions.filter(({ id }) => known.has(id))
    const before = mean(shared.map(({ id }) => known.get(id) ?? 0)) ?? 0
    const after = mean(shared.map(pointsOf)) ?? 0
    const isLoss =
      after < before && record.gate?.regressions.some((id) => id.startsWith(`${suite}/`))
    const isChange = isLoss || Math.abs(after - before) >= NOTABLE_POINTS
    for (const one of questions)
      if (isChange || !known.has(one.id)) known.set(one.id, pointsOf(one))
    if (!isChange) return undefined
    return `${suite} ${after < before ? 'fell' : 'rose'} from ${formatScore(before)} to ${formatScore(after)}`
  })
}

export function speedOf({ speed = [] }: RunRecord, key: string): JudgedFigure | undefined {
  return speed.find((figure) => figureKey(figure) === key && figure.change !== 'unjudged')
}

export function speedChange(
  { value: before }: JudgedFigure,
  after: JudgedFigure,
): string | undefined {
  const isNotable = Math.abs(after.value - before) > NOTABLE_SPEED * before
  return isNotable ? describeSpeed({ ...after, before }) : undefined
}

function driftChange(before: number, after: number): string | undefined {
  if (Math.abs(after - before) < Math.max(DEFAULT_LIMIT / 2, before / 2)) return undefined
  return `drift went from a KL of ${formatKl(before)} to ${formatKl(after)}`
}

function followDefect(records: readonly RunRecord[], kind: string): (string | undefined)[] {
  return follow(
    records,
    (record) => tallyOfDefect(record, kind),
    (before, after, { evidence }) => {
      const chance = Math.min(
        chanceOfWorse({ before, after }),
        chanceOfWorse({ before: after, after: before }),
      )
      const isRaised = evidence?.raised?.some((raised) => raised.kind === kind)
      const [from, to] = [before, after].map(rateOf) as [number, number]
      if (chance > SIGNIFICANCE && !(isRaised && to > from)) return undefined
      return `${kind} ${to > from ? 'rose' : 'fell'} from ${formatShare(from)} to ${formatShare(to)} of replies`
    },
  )
}
