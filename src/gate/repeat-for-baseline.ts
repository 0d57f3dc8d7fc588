import { createFollowUp, type FollowUp } from '../evidence/follow-up.ts'
import { tallyUnder } from '../evidence/tally.ts'
import { groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import { costOf } from '../run/cost.ts'
import type { Run } from '../run/open-run.ts'
import { toCase } from '../run/plan.ts'
import { addCounts, groupsOf } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import { isRepeatable, MAX_BASELINE_TRIALS } from '../run/trial-count.ts'
import type { Settings } from '../settings/schema.ts'
import { sum } from '../stats/summary.ts'

/** With none of these spoilt, a gate can tell a rate of 3% from the baseline's. */
const MAX_PROBES = 384
/** A run with fewer calls than this tests no tools to speak of. */
const LEAST_CALLS = 30
const PROBES_PER_CALL = 3
/** Of the first pass's cost: what a preset's probes may add to it, and what those and the repeats may. */
const [PROBE_SHARE, EXTRA_SHARE] = [0.4, 0.75]
/** What they come to, as a share of the first pass's time, since they keep the batch full. */
const USUAL_EXTRA = 0.5
/** A suite that has not varied in this many results, or in three trials, is taken for steady. */
const [STEADY_RESULTS, STEADY_TRIALS] = [150, 3]

/** Roughly how many times its plan a run takes, with the repeats that a recording adds. */
export function recordingFactor(
  cases: readonly Case[],
  { update, trials, preset }: Settings,
): number {
  if (!update || trials !== undefined || cases.length === 0) return 1
  // A dataset's cases have a length or come by the hundred, and are not repeated either way.
  const repeated = cases.filter((testCase) => isRepeatable(testCase, {})).length
  const each = Math.min(STEADY_TRIALS, Math.ceil(STEADY_RESULTS / Math.max(1, repeated)))
  return preset ? 1 + USUAL_EXTRA : 1 + ((each - 1) * repeated) / cases.length
}

/** A case of the run, with all of its results so far. */
export interface CaseWithResults {
  testCase: Case
  results: readonly CaseResult[]
}

/**
 * After the first pass of a recording: samples the small requests of a gate's follow-ups, and
 * repeats the cases whose noise is still unknown. A preset keeps all that within a second pass's cost.
 */
export async function repeatForBaseline(
  run: Run,
  datasets: Record<string, unknown>,
  followUp: FollowUp = createFollowUp(run),
): Promise<void> {
  const { results, settings, server } = run
  if (results.some(({ outcome }) => outcome === 'error')) return
  const spent = (): number => costOf(server.traffic.spent())
  const passCost = Math.max(spent(), sum(results.map(costOfResult)))
  const limit = (share: number): number => (settings.preset ? share * passCost : Infinity)
  const end = spent() + limit(EXTRA_SHARE)

  const firsts = results.filter(({ trial }) => trial === 1)
  const replies = groupsOf(addCounts(firsts.map((result) => result.replies)))
  const calls = tallyUnder(replies, '', { answer: 'call' }).tries
  if (calls >= LEAST_CALLS) {
    const count = Math.min(MAX_PROBES, PROBES_PER_CALL * calls)
    await followUp.sample(count, limit(PROBE_SHARE))
  }
  if (settings.trials !== undefined) return

  const cases = run.cases.filter((testCase) => isRepeatable(testCase, datasets))
  const tried = (): CaseWithResults[] => {
    const byCase = groupBy([...results, ...run.reruns], ({ id }) => untrialledId(id))
    return [...groupBy(cases, ({ id }) => untrialledId(id))].map(([id, [testCase]]) => ({
      testCase: testCase as Case,
      results: byCase.get(id) ?? [],
    }))
  }
  await repeatWhileUseful(
    tried,
    () => end - spent(),
    (repeats) => {
      run.journal({ type: 'note', transient: true, text: 'repeating cases, to learn their noise' })
      return Promise.all(repeats.map((testCase) => run.rerun(testCase)))
    },
  )
}

/** Goes in waves, each as wide as it can be, since a repeat that waits for another wastes the batch. */
export async function repeatWhileUseful(
  tried: () => CaseWithResults[],
  budget: () => number,
  rerun: (cases: Case[]) => Promise<CaseResult[]>,
): Promise<void> {
  for (
    let wave = planWave(tried(), budget());
    wave.length > 0;
    wave = planWave(tried(), budget())
  ) {
    if ((await rerun(wave)).some(({ outcome }) => outcome === 'error')) return
  }
}

function planWave(all: readonly CaseWithResults[], budget: number): Case[] {
  const scored = all.filter(
    ({ results }) => results.length > 0 && results.every(({ score }) => score !== null),
  )
  const wanted = new Map(scored.map((one) => [one, one.results.length]))
  let left = budget
  /** Raises these cases to a number of trials: all of them, or none when that costs too much. */
  function raise(cases: readonly CaseWithResults[], trials: number): void {
    const more = (one: CaseWithResults): number => Math.max(0, trials - (wanted.get(one) ?? 0))
    const cost = sum(cases.map((one) => more(one) * costOfResult(one.results[0] as CaseResult)))
    if (cost > left) return
    left -= cost
    for (const one of cases) wanted.set(one, (wanted.get(one) ?? 0) + more(one))
  }

  // One shortfall may be a stray, and more trials let a gate guard the case. With two it never could.
  for (const one of scored) {
    if (one.results.filter(({ score }) => score !== 1).length !== 1) continue
    raise([one], one.results.length === 1 ? 2 : MAX_BASELINE_TRIALS)
  }
  const suites = [...groupBy(scored, ({ testCase }) => testCase.suite).values()]
  for (let trials = 2; trials <= MAX_BASELINE_TRIALS; trials++) {
    for (const cases of suites) if (trials <= trialsFor(cases)) raise(cases, trials)
  }
  return scored.flatMap((one) => {
    const { testCase, results } = one
    const last = Math.max(...results.map(({ trial }) => trial))
    const length = (wanted.get(one) ?? 0) - results.length
    return Array.from({ length }, (_, at) => toCase(testCase.suite, testCase, last + at + 1))
  })
}

function trialsFor(suite: readonly CaseWithResults[]): number {
  const varies = suite.some(({ results }) => new Set(results.map(({ score }) => score)).size > 1)
  if (varies) return MAX_BASELINE_TRIALS
  return Math.min(STEADY_TRIALS, Math.ceil(STEADY_RESULTS / suite.length))
}

function costOfResult({
  totals: { promptTokens, cachedTokens, completionTokens },
}: CaseResult): number {
  const uncachedTokens = (promptTokens ?? 0) - (cachedTokens ?? 0)
  return costOf({ generatedTokens: completionTokens ?? 0, uncachedTokens })
}
