import { UsageError } from '../errors.ts'
import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import { entriesOfType, type JournalEntry } from '../run/journal.ts'
import type { RunRecord } from '../run/record.ts'
import { addCounts } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import type { Baseline, BaselineCase } from '../run/sections/baseline.ts'
import { figureKey, latestFigures } from '../run/sections/speed.ts'
import { decideVerdict } from '../run/verdict.ts'
import { significant } from '../stats/summary.ts'
import { addToBaseline } from './add-to-baseline.ts'
import { createBaselineLookup } from './baseline-lookup.ts'
import { compareRun } from './compare-run.ts'
import { keepOfFirst } from './first-baseline.ts'
import { collectKeptData } from './kept-data.ts'
import { repliesToKeep } from './kept-replies.ts'
import { toBaseline, whyNotBeside } from './record-baseline.ts'

/** The baseline that a finished run makes of the old one, and what became of each case. */
export interface AcceptedRun {
  baseline: Baseline
  /** By case id: how it is worse. Each of these starts afresh. */
  worse: Map<string, string>
  /** They failed by the server's fault and now pass, so a relapse will count. */
  mended: string[]
  /** They add this run's trials to those that they had. */
  unchanged: string[]
  /** New to the baseline, or of another revision, other data or other settings. */
  fresh: string[]
  /** The run did not try them, so they stay as they were. */
  untried: string[]
  /** The run no longer has them. */
  dropped: string[]
}

const MAX_REMEMBERED_RUNS = 52

/** It is pure, and takes nothing from the run but results. */
export function acceptRun(
  whole: RunRecord,
  journal: readonly JournalEntry[],
  old: Baseline | undefined,
): AcceptedRun {
  refuseUnfinished(whole, journal)
  const isUntried = ({ untried, heldBack }: CaseResult): boolean => Boolean(untried || heldBack)
  const record = { ...whole, cases: whole.cases.filter((result) => !isUntried(result)) }
  const results = groupBy(record.cases, ({ id }) => untrialledId(id))
  const selected = new Set(whole.cases.map(({ id }) => untrialledId(id)))
  const untried = [...selected].filter((id) => !results.has(id))

  // A run without a gate does not say whether it was narrowed, so it drops nothing.
  const standard = entriesOfType(journal, 'standard').at(-1)?.standard
  const isNarrowed = standard?.update?.filtered ?? standard?.filtered ?? true
  const absent = Object.keys(old?.cases ?? {}).filter((id) => !results.has(id))
  const left = absent.filter((id) => isNarrowed || selected.has(id))
  const rest = old && left.length > 0 ? withCases(old, left) : undefined
  const conflict = rest && whyNotBeside(rest, { ...record, settings: pinned(record) }, [])
  if (conflict) throw new UsageError(conflict)

  const tries = [...entriesOfType(journal, 'case'), ...entriesOfType(journal, 'rerun')]
  const own = toBaseline(record, rest && { ...rest, followUps: undefined }, collectKeptData(tries))
  const sorted = sortCases(record, own, old)
  const next = old && sorted.compares ? addToOld(old, own, record, sorted) : own
  const stays = new Set([...left, ...sorted.unchanged])
  const said = repliesToKeep(next, tries, old, (id) => stays.has(id))
  const baseline = { ...next, first: keepOfFirst(old, next), said }
  return { ...sorted, baseline, untried, dropped: absent.filter((id) => !stays.has(id)) }
}

function refuseUnfinished(record: RunRecord, journal: readonly JournalEntry[]): void {
  const reasons = record.shard
    ? ['It is one shard. Accept the run that the merge writes.']
    : decideVerdict(record).doubts
  if (reasons.length === 0 && entriesOfType(journal, 'case').length < record.cases.length) {
    reasons.push("Its journal.jsonl is missing or not whole. Copy the run's whole folder.")
  }
  if (reasons.length === 0) return
  throw new UsageError(`The run ${record.id} cannot become the baseline. ${reasons.join(' ')}`)
}

/** The window that sized the run's levels, whether it was set or the server's own. */
function pinned({ settings, server }: RunRecord): RunRecord['settings'] {
  return { ...settings, contextSize: settings.contextSize ?? server.contextSize ?? undefined }
}

function withCases(baseline: Baseline, ids: readonly string[]): Baseline {
  const wanted = new Set(ids)
  const cases = Object.entries(baseline.cases).filter(([id]) => wanted.has(id))
  return { ...baseline, cases: Object.fromEntries(cases) }
}

type Sorted = Pick<AcceptedRun, 'worse' | 'mended' | 'unchanged' | 'fresh'> & { compares: boolean }

function sortCases(record: RunRecord, own: Baseline, old: Baseline | undefined): Sorted {
  const lookup = old && createBaselineLookup(old, record, record.server.reportedContextSize)
  const compared = lookup && compareRun(record, lookup)
  const compares = lookup !== undefined && !lookup.mismatch
  const sorted: Sorted = { worse: new Map(), mended: [], unchanged: [], fresh: [], compares }
  for (const [id, results] of groupBy(record.cases, ({ id }) => untrialledId(id))) {
    const past = lookup?.referenceOf(results[0])
    const loss = results.map((result) => compared?.evidence.get(result.id)).find(Boolean)
    if (loss) sorted.worse.set(id, loss)
    else if (typeof past !== 'object' || past.added || past.revised) sorted.fresh.push(id)
    else if (compared?.doubtful.has(id))
      sorted.worse.set(id, 'it did worse, with no rerun to confirm it')
    else if (isMended(past, own.cases[id], results[0])) sorted.mended.push(id)
    else sorted.unchanged.push(id)
  }
  return sorted
}

/** One right answer does not make a steady case of one that the model got wrong, but a server's bug is gone. */
function isMended(past: BaselineCase, now: BaselineCase | undefined, result: CaseResult): boolean {
  const wasServers = Boolean(past.defects?.length || result.selfChecked)
  const alwaysFailed = past.scores.length > 0 && past.scores.every((score) => score === 0)
  return wasServers && alwaysFailed && Math.min(...(now?.scores ?? []), 2) === 1
}

function addToOld(old: Baseline, own: Baseline, record: RunRecord, sorted: Sorted): Baseline {
  const earlier = [...(old.earlierRuns ?? []), old.run]
  const isCounted = earlier.includes(record.id)
  // Mixed with the old counts, a higher rate of defects that was accepted would be found again.
  const keepsCounts = !record.evidence?.raised?.length
  const past = Object.entries(withCases(old, sorted.unchanged).cases).map(
    ([id, one]) => [id, keepsCounts ? one : { ...one, replies: undefined }] as const,
  )
  const cases = isCounted
    ? { ...own.cases, ...Object.fromEntries(past) }
    : addToBaseline({ ...old, cases: Object.fromEntries(past) }, own).cases
  // A case that failed before it could measure has nothing to replace its data with.
  const withData = Object.entries(cases).map(([id, now]) => {
    const before = sorted.worse.has(id) ? old.cases[id] : undefined
    return [
      id,
      !now.kept && before?.revision === now.revision ? { ...now, kept: before.kept } : now,
    ]
  })
  return {
    ...own,
    earlierRuns: earlier.filter((id) => id !== record.id).slice(-MAX_REMEMBERED_RUNS),
    speed: speedsAfter(old, record),
    followUps: addCounts([keepsCounts ? old.followUps : {}, isCounted ? {} : own.followUps]),
    cases: Object.fromEntries(withData),
  }
}

/** A gate takes fewer samples than a recording, so the old ones' spread is carried over to the new value. */
function speedsAfter(old: Baseline, { speed = [] }: RunRecord): Baseline['speed'] {
  const judged = speed.filter(({ change }) => change !== 'unjudged')
  const figures = judged.map(({ before: _, change: __, ...now }) => {
    const past = old.speed?.find((figure) => figureKey(figure) === figureKey(now))
    if (!past?.value || past.samples.length <= now.samples.length) return now
    // A gate confirms only a loss. One lucky look must not set a mark that a sound server then misses.
    const value = Math.min(now.value, (now.value + past.value) / 2)
    const scale = (sample: number): number => significant((sample * value) / past.value)
    return { ...now, value: scale(past.value), samples: past.samples.map(scale) }
  })
  const all = latestFigures([...(old.speed ?? []), ...figures])
  return all.length > 0 ? all : undefined
}
