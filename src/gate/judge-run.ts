import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import { isFailure } from '../run/result.ts'
import type { Standard } from '../run/sections/baseline.ts'
import type { Gate } from '../run/sections/gate.ts'
import { round } from '../stats/summary.ts'
import { plural } from '../text/format.ts'
import { type BaselineLookup, createBaselineLookup } from './baseline-lookup.ts'
import { compareRun, listSome } from './compare-run.ts'
import { isKnown } from './judge-case.ts'
import { whatChanged } from './what-changed.ts'

/** The record's `gate`, or its `update` when it records a baseline. Nothing else is read. */
export function judgeRun(
  record: RunRecord,
  standard: Standard,
): Pick<RunRecord, 'gate' | 'update'> {
  const unmeasured = findUnmeasured(record)
  if (standard.update) {
    return { update: { ...standard.update, refusal: unmeasured.join(' ') || null } }
  }
  const { baseline, minScore } = standard
  const lookup =
    baseline && createBaselineLookup(baseline, record, record.server.reportedContextSize)
  const compared = lookup && compareRun(record, lookup)
  const evidence = compared?.evidence ?? new Map<string, string>()
  const losses = [...(compared?.losses ?? []), ...findLowScore(record, minScore)]
  const doubts = [
    ...unmeasured,
    ...(compared?.doubts ?? []),
    ...(lookup ? findUnlike(record, lookup) : []),
  ]

  const excused = record.cases.flatMap((result) => {
    const reference = lookup?.referenceOf(result)
    const fails = isFailure(result, record.settings.strict) && !evidence.has(result.id)
    if (!fails || typeof reference !== 'object') return []
    return { id: result.id, known: isKnown(result, reference) }
  })
  const verdict = losses.length > 0 ? 'regressed' : doubts.length > 0 ? 'inconclusive' : 'pass'
  const detectable = compared?.detectable ?? null
  const gate: Gate = {
    verdict,
    regressions: [...new Set(record.cases.map(({ id }) => id).filter((id) => evidence.has(id)))],
    evidence: Object.fromEntries(evidence),
    knownFailures: excused.filter(({ known }) => known).map(({ id }) => id),
    unconfirmed: excused.filter(({ known }) => !known).map(({ id }) => id),
    reasons: verdict === 'pass' ? describePass(record, standard) : [...losses, ...doubts],
    changes: lookup ? whatChanged(record, lookup) : [],
    smallestDetectableDrop: detectable === null ? null : round(detectable, 1),
    baselineRun: baseline?.run ?? null,
  }
  return { gate }
}

function findUnmeasured(record: RunRecord): string[] {
  const { cases, missing, status, score, setupFailure, flaws = [] } = record
  if (setupFailure) return [`No case ran: ${setupFailure.message}`]
  const errors = cases.filter(({ outcome }) => outcome === 'error').map(({ id }) => id)
  const reasons = [
    ...flaws,
    errors.length > 0 &&
      `${plural(errors.length, 'case')} could not be measured: ${listSome(errors)}. Add --resume to try only those again.`,
    missing.length > 0 && `${plural(missing.length, 'case')} did not run: ${listSome(missing)}.`,
    status === 'interrupted' && 'The run was interrupted.',
  ].filter((reason) => reason !== false)
  const isBlank = reasons.length === 0 && score === null && !record.shard
  return isBlank ? ['No case was scored.'] : reasons
}

function findLowScore({ score, missing, shard }: RunRecord, minScore = 0): string[] {
  // A part of a run may well score less than the whole.
  if (score === null || score >= minScore || missing.length > 0 || shard) return []
  return [`The score of ${score} is under the minimum of ${minScore}.`]
}

/** How the run as a whole is not the one that the baseline describes. */
function findUnlike(record: RunRecord, { baseline, mismatch }: BaselineLookup): string[] {
  if (mismatch) return [`${mismatch} Use its settings, or record it again with --update.`]
  if (record.shard) return []
  const selected = new Set(
    [...record.cases.map(({ id }) => id), ...record.missing].map(untrialledId),
  )
  const absent = Object.keys(baseline.cases).filter((id) => !selected.has(id))
  if (absent.length === 0) return []
  return [
    `The run leaves out ${plural(absent.length, 'case')} of the baseline: ${listSome(absent)}. ` +
      'Select them too, or delete the file and record this selection with --update.',
  ]
}

function describePass({ score, shard }: RunRecord, { baseline, minScore }: Standard): string[] {
  if (shard)
    return [`This is shard ${shard.index} of ${shard.count}. The merge judges the whole run.`]
  return [
    baseline !== undefined && 'Nothing is worse than in the baseline, beyond its noise.',
    minScore !== undefined && `The score of ${score} meets the minimum of ${minScore}.`,
  ].filter((reason) => reason !== false)
}
