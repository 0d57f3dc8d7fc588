import { groupBy } from '../group-by.ts'
import { analyseSweep } from '../pressure/analyse-sweep.ts'
import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import { type CaseResult, isFailure } from '../run/result.ts'
import { blamesModel } from '../run/score.ts'
import type { LossesAndDoubts } from '../run/verdict.ts'
import { formatPercent, plural } from '../text/format.ts'
import { listSome } from '../text/list-some.ts'
import type { BaselineLookup, Reference } from './baseline-lookup.ts'
import { findBatchNoise } from './batch-noise.ts'
import { failsByDefect } from './defect-kinds.ts'
import { judgeCase } from './judge-case.ts'
import { type Compared, judgeSuite } from './judge-suite.ts'
import { isKnown } from './known-failure.ts'
import { findWindowLoss } from './name-regression.ts'
import { createFaultTally } from './one-fault.ts'
import { type Doubt, RECORD_AGAIN, type Standing, standingOf } from './standing.ts'
import { type ReplyJudgement, weighReplies } from './weigh-replies.ts'

export interface BaselineComparison extends LossesAndDoubts {
  /** By case id: how it is worse. */
  evidence: Map<string, string>
  /** How each failure stands by itself. `evidence` has the last word. */
  standings: Map<CaseResult, Standing>
  /** The ids, without the trial, of cases that could be neither cleared nor blamed. */
  doubtful: Set<string>
  detectable: number | null
  replies: ReplyJudgement
}

/** Holds each case against its past, and then each suite. A shard leaves the suites to the merge. */
export function compareRun(record: RunRecord, lookup: BaselineLookup): BaselineComparison {
  const { evidence, standings, doubts, held, confirmed } = compareCases(record, lookup)
  const losses = [
    findWindowLoss(lookup) ?? [],
    describeConfirmed(confirmed, held, record),
    findLostCopying(record, lookup),
  ].flat()
  const sentences = [...groupBy(doubts, ({ what }) => what)].map(([what, cases]) => {
    const ids = cases.map(({ id }) => id)
    const advice = cases[0]?.advice ? ` ${cases[0].advice}` : ''
    return `${plural(ids.length, 'case')} ${ids.length === 1 ? 'is' : 'are'} ${what}: ${listSome(ids)}.${advice}`
  })

  let detectable: number | null = null
  const bySuite = groupBy(record.shard ? [] : held, ({ results }) => results[0]?.suite)
  for (const [suite, cases] of bySuite) {
    const judgement = judgeSuite(cases, lookup, bySuite.size)
    detectable ??= judgement.detectable
    for (const loss of judgement.losses) {
      losses.push(`${suite}: ${loss.reason}`)
      for (const { id } of loss.results) evidence.set(id, evidence.get(id) ?? loss.evidence)
    }
    sentences.push(...judgement.doubts.map((doubt) => `${suite}: ${doubt}`))
  }
  const regressions = confirmed.flatMap(({ results }) => results)
  const replies = weighReplies(record, lookup, regressions)
  losses.unshift(...replies.raised.map(({ summary }) => summary))
  for (const [id, how] of replies.evidence) evidence.set(id, evidence.get(id) ?? how)
  const isRevised = ({ results, reference }: Compared): boolean =>
    reference.revised === true && results.some(({ id }) => evidence.has(id))
  const revised = [...held, ...confirmed].filter(isRevised).length
  if (revised > 0) {
    losses.push(
      `The test itself has changed since in ${revised} of them, which may be the cause. ${RECORD_AGAIN}`,
    )
  }
  const doubtful = new Set(doubts.map(({ id }) => id))
  return { evidence, standings, losses, detectable, replies, doubtful, doubts: sentences }
}

function compareCases(record: RunRecord, lookup: BaselineLookup) {
  const evidence = new Map<string, string>()
  const standings = new Map<CaseResult, Standing>()
  const doubts: (Doubt & { id: string })[] = []
  const held: Compared[] = []
  const confirmed: Compared[] = []
  const rerunsById = groupBy(record.reruns ?? [], ({ id }) => untrialledId(id))
  const faults = createFaultTally(lookup)

  const cases = [...groupBy(record.cases, ({ id }) => untrialledId(id))].map(([id, trials]) => {
    const reruns = rerunsById.get(id) ?? []
    const tries = [...trials, ...reruns]
    const reference = lookup.referenceOf(trials[0])
    if (typeof reference === 'object') faults.count(tries, judgeCase(tries, reference, lookup))
    return { id, trials, reruns, tries, reference }
  })

  for (const { id, trials, reruns, tries, reference } of cases) {
    const judge = (result: CaseResult): Standing =>
      standingOf(result, { trials, reruns }, lookup, faults)
    for (const result of trials) {
      if (isFailure(result, record.settings.strict)) standings.set(result, judge(result))
    }
    const standing = judge(trials[0])
    const isComparable = typeof reference === 'object'
    const worse =
      standing.state === 'regressed'
        ? standing.evidence
        : isComparable && needsCompany(trials, reference, record)
    if (!worse && standing.state === 'doubtful') {
      doubts.push(...standing.doubts.map((doubt) => ({ ...doubt, id })))
    }
    if (!isComparable) continue
    if (worse) {
      for (const result of trials) evidence.set(result.id, worse)
      confirmed.push({ results: trials, reference })
    } else if (reference.scores.length > 0) {
      const noise = findBatchNoise(tries, reference)
      const results = trials.filter(
        (result) => result.score !== null && !result.missedLimit && !noise.includes(result),
      )
      if (results.length > 0) held.push({ results, reference })
    }
  }
  return { evidence, standings, doubts, held, confirmed }
}

/** Fewer cases than this can all turn on near ties. */
const MIN_MISCOPIED = 8

/** One miscopy is the model's. It has not changed, though, so it cannot have lost most of what it did. */
function findLostCopying({ cases }: RunRecord, lookup: BaselineLookup): string[] {
  const passedBefore = cases.filter((result) => {
    const reference = lookup.referenceOf(result)
    return !result.untried && typeof reference === 'object' && reference.scores.includes(1)
  })
  return [...groupBy(passedBefore, ({ suite }) => suite)].flatMap(([suite, results]) => {
    const lost = results.filter(blamesModel)
    if (lost.length < MIN_MISCOPIED || lost.length <= results.length / 2) return []
    return `${suite}: ${lost.length} of the ${results.length} cases that passed in the baseline now get other replies than were dictated, such as ${lost[0]?.id}.`
  })
}

/** Reruns at the end of a run have no company, and so would clear such a fault. */
function needsCompany(
  results: readonly CaseResult[],
  reference: Reference,
  { diagnoses = [] }: RunRecord,
): string | undefined {
  const shown = results.some(
    (result) =>
      failsByDefect(result) &&
      reference.scores.length > 0 &&
      !isKnown(result, reference) &&
      diagnoses.some((found) => found.case === result.id && found.verdict === 'concurrency'),
  )
  return shown ? 'it passed in the baseline, and now fails beside other requests' : undefined
}

function describeConfirmed(confirmed: Compared[], held: Compared[], record: RunRecord): string[] {
  if (confirmed.length === 0) return []
  const verb = confirmed.length === 1 ? 'is' : 'are'
  const count = `${plural(confirmed.length, 'case')} ${verb} worse than in the baseline.`
  if (record.shard) return [count]

  // Both sides show the baseline's scores, but for the confirmed losses, so noise moves nothing.
  const past = (cases: Compared[]): CaseResult[] =>
    cases.map(({ results: [result], reference: { scores } }) => ({
      ...(result as CaseResult),
      outcome: 'pass',
      score: Math.max(...scores),
    }))
  const lost = confirmed.flatMap(({ results }) => results)
  const before = analyseSweep(past([...held, ...confirmed]))?.breakingPoint ?? null
  const after = analyseSweep([...past(held), ...lost])?.breakingPoint ?? null
  if (before === null || (after ?? -1) >= before) return [count]
  const now = after === null ? 'no level' : formatPercent(after)
  return [count, `It held to ${formatPercent(before)} of the window, and now holds to ${now}.`]
}
