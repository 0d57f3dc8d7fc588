import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import { mean, round } from '../stats/summary.ts'
import { plural } from '../text/format.ts'
import { listSome } from '../text/list-some.ts'
import { createBaselineLookup } from './baseline-lookup.ts'
import { compareRun } from './compare-run.ts'
import { toBaseline } from './record-baseline.ts'

/** A suite's score may move by less than this from one recording to the next. */
const NOTABLE_POINTS = 5

/** One sentence for each suite in which a run that records a baseline is worse than the old one. */
export function whatGotWorse(record: RunRecord, previous: Baseline): string[] {
  const next = toBaseline(record)
  // Other settings keep a gate from comparing, but are no reason to replace a better file unsaid.
  const lookup = createBaselineLookup(
    { ...previous, settings: next.settings },
    record,
    record.server.reportedContextSize,
  )
  const { evidence, doubtful, losses } = compareRun(record, lookup)
  const worse = new Set([...[...evidence.keys()].map(untrialledId), ...doubtful])
  const shared = Object.keys(next.cases).filter((id) => previous.cases[id]?.scores.length)

  const bySuite = [...groupBy(shared, (id) => id.slice(0, id.indexOf('/')))].flatMap(
    ([suite, ids]) => {
      const [before = 0, after = 0] = [previous, next].map(({ cases }) => {
        const means = ids.flatMap((id) => mean(cases[id]?.scores ?? []) ?? [])
        return round(100 * (mean(means) ?? 0), 1)
      })
      const own = ids.filter(
        (id) => worse.has(id) && previous.datasets[suite] === next.datasets[suite],
      )
      if (own.length === 0 && before - after < NOTABLE_POINTS) return []
      const named =
        own.length > 0 ? ` ${plural(own.length, 'case')} got worse: ${listSome(own)}.` : ''
      return `${suite} is worse than in the old baseline: its score went ${before} → ${after}.${named}`
    },
  )
  // Some losses belong to no suite's cases, such as a smaller window.
  return bySuite.length > 0 ? bySuite : losses
}
