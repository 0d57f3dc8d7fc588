import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import { describeDifferences } from '../run/differences.ts'
import type { RunRecord } from '../run/record.ts'
import { addCounts } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import {
  BASELINE_FORMAT_VERSION,
  type Baseline,
  type BaselineCase,
} from '../run/sections/baseline.ts'
import { latestFigures } from '../run/sections/speed.ts'
import { significant } from '../stats/summary.ts'
import { measureNoise } from '../stats/worse.ts'
import { keptServer, keptSettings, samplingDifferences } from './conditions.ts'
import { defectKinds } from './defect-kinds.ts'
import { metricValues } from './judge-case.ts'
import type { KeptData } from './kept-data.ts'
import { summariseFailures } from './known-failure.ts'
import { secondsPerCase } from './time-by-suite.ts'

/** The baseline that a run without errors gives. The cases of `kept` that it did not run stay. */
export function toBaseline(
  record: RunRecord,
  kept?: Baseline,
  data: KeptData = new Map(),
): Baseline {
  const groups = [...groupBy(record.cases, ({ id }) => untrialledId(id))]
  const repeats = repeatsOf(record)
  const fairTrials = fairTrialsBySuite(groups, repeats)
  const own = groups.map(([id, results]) => {
    const all = [...results, ...(repeats.get(id) ?? [])]
    const fair = all.slice(0, Math.max(results.length, fairTrials.get(results[0]?.suite) ?? 0))
    const fairScores = fair.length < all.length ? scoresOf(fair) : undefined
    const { scores, ...rest } = toBaselineCase(all)
    return [id, { scores, fairScores, ...rest, kept: data.get(id) }]
  })
  const cases: Baseline['cases'] = { ...kept?.cases, ...Object.fromEntries(own) }
  const hashes = Object.entries(record.datasets).map(([suite, { hash }]) => [suite, hash])
  const cacheBlock = record.cases.find(({ metrics }) => metrics.cacheBlock)?.metrics.cacheBlock
  const pressed = record.cases.some(({ pressure }) => pressure !== null)
  const measured = (record.speed ?? []).map(({ before: _, change: __, ...figure }) => figure)
  const speed = latestFigures([...(kept?.speed ?? []), ...measured])
  return {
    formatVersion: BASELINE_FORMAT_VERSION,
    deviationsVersion: kept ? kept.deviationsVersion : 2,
    run: record.id,
    server: keptServer(record),
    labels: sorted(record.settings.label ?? {}),
    settings: keptSettings(record.settings),
    pinnedContextSize: pressed ? record.server.contextSize : (kept?.pinnedContextSize ?? null),
    pinnedCacheBlock: typeof cacheBlock === 'number' ? cacheBlock : kept?.pinnedCacheBlock,
    datasets: sorted({ ...kept?.datasets, ...Object.fromEntries(hashes) }),
    speed: speed.length > 0 ? speed : undefined,
    secondsPerCase: sorted({ ...kept?.secondsPerCase, ...secondsPerCase(record) }),
    // Follow-ups belong to no case, so a narrowed run's are added to those that it leaves.
    followUps: addCounts([kept?.followUps, ...(record.followUps ?? []).map((one) => one.replies)]),
    cases: sorted(cases),
  }
}

/** Why a filtered run's cases cannot stand beside the ones that it leaves in a baseline. */
export function whyNotBeside(
  kept: Baseline,
  { settings, datasets }: Pick<RunRecord, 'settings' | 'datasets'>,
  ids: readonly string[],
): string | undefined {
  const replaced = new Set(ids.map(untrialledId))
  const others = Object.keys(kept.cases).filter((id) => !replaced.has(id))
  if (others.length === 0) return undefined
  const changes = samplingDifferences(kept, settings)
  const { pinnedContextSize: pinned } = kept
  if (pinned && settings.contextSize !== pinned && others.some((id) => id.includes('@'))) {
    changes.push({ what: 'the window', before: `${pinned}`, after: `${settings.contextSize}` })
  }
  for (const [suite, { hash }] of Object.entries(datasets)) {
    const before = kept.datasets[suite] ?? hash
    if (before !== hash && others.some((id) => id.startsWith(`${suite}/`))) {
      changes.push({ what: `the ${suite} data`, before, after: hash })
    }
  }
  if (changes.length === 0) return undefined
  return (
    `a filtered run cannot update a baseline from other settings (${describeDifferences(changes)}). ` +
    'Record all of its cases again, or delete the file first.'
  )
}

/** By case id: its further trials that have a score, in order. */
function repeatsOf({ reruns = [] }: RunRecord): Map<string, CaseResult[]> {
  const scored = reruns.filter(({ score }) => score !== null).sort((a, b) => a.trial - b.trial)
  return groupBy(scored, ({ id }) => untrialledId(id))
}

/** The trials that every case of a suite had, whatever its results. */
function fairTrialsBySuite(
  groups: readonly [string, CaseResult[]][],
  repeats: ReadonlyMap<string, readonly CaseResult[]>,
): Map<string | undefined, number> {
  const fewest = new Map<string | undefined, number>()
  for (const [id, results] of groups) {
    const [{ suite, selfChecked, score }] = results as [CaseResult]
    const trials = results.length + (repeats.get(id)?.length ?? 0)
    if (!selfChecked && score !== null)
      fewest.set(suite, Math.min(trials, fewest.get(suite) ?? trials))
  }
  return fewest
}

function scoresOf(results: readonly CaseResult[]): number[] {
  return results.flatMap(({ score }) => score ?? []).sort((a, b) => b - a)
}

function toBaselineCase(results: readonly CaseResult[]): BaselineCase {
  const [{ revision, promptTokens, watch = {} }] = results as [CaseResult]
  const defects = [...new Set(results.flatMap(defectKinds))].sort()
  const metrics = Object.keys(watch).flatMap((name) => {
    const values = metricValues(results, name)
    const { median, sd } = measureNoise(values)
    const noise = { median: significant(median), sd: significant(sd) }
    return values.length === results.length ? [[name, noise] as const] : []
  })
  const agree = results.every((result) => result.promptTokens === promptTokens)
  return {
    scores: scoresOf(results),
    revision,
    promptTokens: (agree && promptTokens) || undefined,
    defects: defects.length > 0 ? defects : undefined,
    failures: summariseFailures(results),
    replies: addCounts(results.map(({ replies }) => replies)),
    metrics: metrics.length > 0 ? sorted(Object.fromEntries(metrics)) : undefined,
  }
}

function sorted<T>(values: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)))
}
