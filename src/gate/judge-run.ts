import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import { isFailure } from '../run/result.ts'
import type { GateCriteria } from '../run/sections/baseline.ts'
import type { EXCUSES, Gate } from '../run/sections/gate.ts'
import { decideVerdict } from '../run/verdict.ts'
import { describeSmallChanges } from '../speed/describe-speed.ts'
import { round } from '../stats/summary.ts'
import { plural } from '../text/format.ts'
import { listSome } from '../text/list-some.ts'
import { createBaselineLookup } from './baseline-lookup.ts'
import { type BaselineComparison, compareRun } from './compare-run.ts'
import { describeCoverage, describeUntested, describeUntried, findCoverage } from './coverage.ts'
import { sinceFirst } from './first-baseline.ts'
import { repliesOfBaseline } from './kept-replies.ts'
import { faultOfRegression } from './name-regression.ts'
import { isExcused } from './standing.ts'
import { whatChanged } from './what-changed.ts'
import { whatGotWorse } from './what-got-worse.ts'

/** The record's `gate`, or its `update` when it records a baseline. Nothing else is read. */
export function judgeRun(
  record: RunRecord,
  standard: GateCriteria,
): Pick<RunRecord, 'gate' | 'update' | 'evidence'> {
  if (standard.update) {
    const { previous, ...update } = standard.update
    const refusal = decideVerdict(record).doubts.join(' ') || null
    const worse = previous && !refusal && !record.shard ? whatGotWorse(record, previous) : []
    if (worse.length === 0) return { update: { ...update, refusal } }
    const ask = `This run is worse than the baseline. To replace that all the same, run: npx tool-eval accept ${record.id}`
    return { update: { ...update, refusal: ask, worse } }
  }
  const { baseline, minScore, filtered = false } = standard
  const lookup =
    baseline && createBaselineLookup(baseline, record, record.server.reportedContextSize)
  const compared = lookup && compareRun(record, lookup)
  const coverage = lookup && findCoverage(record, lookup, filtered)
  const { verdict, losses, doubts } = decideVerdict(record, {
    minScore,
    baseline: compared && {
      losses: compared.losses,
      doubts: [...compared.doubts, ...(coverage?.doubts ?? [])],
      skippedSuites: coverage?.skippedSuites ?? [],
    },
  })

  const evidence = compared?.evidence ?? new Map<string, string>()
  const excused = compared && findExcused(compared)
  const detectable = compared?.detectable ?? null
  const reasons =
    verdict === 'pass' ? describePass(record, standard, excused) : [...losses, ...doubts]
  if (verdict === 'pass' && compared && !record.shard) reasons.splice(1, 0, compared.replies.limits)
  reasons.push(...describeSmallChanges(record.speed), ...describeUntried(record))
  const faults = record.cases.flatMap((result) => {
    const fault = lookup && evidence.has(result.id) && faultOfRegression(result, lookup)
    return fault ? [[result.id, fault]] : []
  })
  const gate: Gate = {
    verdict,
    regressions: [...new Set(record.cases.map(({ id }) => id).filter((id) => evidence.has(id)))],
    evidence: Object.fromEntries(evidence),
    faults: faults.length > 0 ? Object.fromEntries(faults) : undefined,
    knownFailures: excused?.known ?? [],
    unconfirmed: excused?.unconfirmed ?? [],
    unrecorded: excused?.unrecorded.length ? excused.unrecorded : undefined,
    ...coverage?.lists,
    reasons: [...reasons, ...(coverage ? describeCoverage(coverage.lists) : [])],
    changes: lookup ? whatChanged(record, lookup) : [],
    smallestDetectableDrop: detectable === null ? null : round(detectable, 1),
    baselineRun: baseline?.run ?? null,
    baselineSaid: lookup && repliesOfBaseline(record, lookup, evidence),
    sinceFirst: baseline && !lookup?.mismatch ? sinceFirst(record, baseline) : undefined,
  }
  const { raised = [], caught } = compared?.replies ?? {}
  const found = { raised: raised.length > 0 ? raised : undefined, caught }
  return { gate, evidence: record.evidence && { ...record.evidence, ...found } }
}

type Excused = Record<keyof typeof EXCUSES, string[]>

function findExcused({ standings, evidence }: BaselineComparison): Excused {
  const excused: Excused = { known: [], unconfirmed: [], unrecorded: [] }
  for (const [{ id }, standing] of standings) {
    if (isExcused(standing) && !evidence.has(id)) excused[standing.state].push(id)
  }
  return excused
}

function describePass(
  record: RunRecord,
  { baseline, minScore }: GateCriteria,
  excused?: Excused,
): string[] {
  const { scores, shard } = record
  if (shard)
    return [`This is shard ${shard.index} of ${shard.count}. The merge judges the whole run.`]
  const scored = scores.filter(({ score }) => score !== null)
  const each = scored.map(({ suite, score }) => `${score} (${suite})`).join(', ')
  const met =
    scored.length > 1 ? `The scores of ${each} meet` : `The score of ${record.score} meets`
  const failing = record.cases.filter((result) => isFailure(result, record.settings.strict))
  const known = [...new Set((excused?.known ?? failing.map(({ id }) => id)).map(untrialledId))]
  const unrecorded = [...new Set(excused?.unrecorded.map(untrialledId))]
  const stillFailing = baseline
    ? `${plural(known.length, 'known failure')}, as in the baseline`
    : `${plural(known.length, 'case')} failed`
  return [
    baseline !== undefined && 'Nothing is worse than in the baseline, beyond its noise.',
    minScore !== undefined && `${met} the minimum of ${minScore}.`,
    known.length > 0 && `${stillFailing}: ${listSome(known)}.`,
    unrecorded.length > 0 &&
      `${plural(unrecorded.length, 'case')} that the baseline lacks failed, and may always have: ${listSome(unrecorded)}. Record it again to have them judged.`,
    ...describeUntested(record),
  ].filter((reason) => reason !== false)
}
