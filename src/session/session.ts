import { isModelCause } from '../causes.ts'
import { messageOf, PlainError, UsageError } from '../errors.ts'
import { type BaselineLookup, createBaselineLookup } from '../gate/baseline-lookup.ts'
import { createFailureConfirmer, type FailureConfirmer } from '../gate/confirm-failures.ts'
import { followSuspicions } from '../gate/follow-suspicions.ts'
import { withKeptData } from '../gate/kept-data.ts'
import { openGate } from '../gate/open-gate.ts'
import { repeatForBaseline } from '../gate/repeat-for-baseline.ts'
import { createSettler } from '../gate/settle.ts'
import type { Standing } from '../gate/standing.ts'
import { groupBy } from '../group-by.ts'
import { checkCompany } from '../isolate/check-company.ts'
import { untrialledId } from '../run/case-id.ts'
import { runCases } from '../run/execute/run-cases.ts'
import { type JournalEntry, readJournal } from '../run/journal.ts'
import { openRun, type Run } from '../run/open-run.ts'
import type { Shard } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { findRunToResume } from '../run/resume.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import { createRedactor, publicSettings } from '../settings/secrets.ts'
import { printable } from '../text/printable.ts'
import { describeEstimate, estimateOn } from './estimate-run.ts'
import { isolateAfterRun } from './isolate-run.ts'
import { reachNoServer } from './no-server.ts'
import { type ReachedServer, type ReachOptions, reachServer } from './reach-server.ts'

interface SessionOptions extends ReachOptions {
  folder: string
  /** Set for a target's own run. Any other ignores `baseline`, `minScore` and `resume`. */
  gated?: {
    /** The selection was narrowed by hand. */
    filtered: boolean
    /** With the ids of every shard's cases. */
    shard?: Shard & { slices: string[][] }
  }
}

/** A run together with whatever was started for it. */
export interface Session {
  run: Run
  /** Runs the plan up to this case, and as far as it takes to know the case's standing. */
  resultAt(position: number): Promise<CaseResult>
  standingOf(result: CaseResult): Standing
  /** The work that follows the last case. */
  finish(): Promise<void>
  close(): Promise<void>
}

export async function startSession(options: SessionOptions): Promise<Session> {
  const { plan, folder, signal, gated } = options
  if (gated && options.target.settings.dryRun) {
    throw new UsageError(
      'dryRun is set, so no case ran. To list the cases, unset it and use `tool-eval --dry-run` or `vitest list`.',
    )
  }
  let reached: ReachedServer | undefined
  try {
    const { target, standard } = gated
      ? openGate(options.target, plan, gated.filtered)
      : { target: options.target, standard: undefined }
    const shard = gated?.shard && { index: gated.shard.index, count: gated.shard.count }
    const resumes = gated && target.settings.resume
    const earlier = resumes ? readEarlier(folder, () => findRunToResume(target, shard)) : undefined
    const preamble: JournalEntry[] = (plan.warnings ?? []).map((message) => ({
      type: 'warning',
      message,
    }))
    if (standard) preamble.push({ type: 'standard', standard })
    if (gated?.shard) preamble.push({ type: 'shards', slices: gated.shard.slices })

    const run = await openRun({
      target,
      folder,
      signal,
      shard,
      preamble,
      earlier,
      cases: withKeptData(plan, standard?.baseline, target.settings),
      datasets: plan.datasets,
      async connect() {
        reached = (await reachNoServer(plan)) ?? (await reachServer({ ...options, target }))
        return reached
      },
    })
    if (reached?.launch) run.journal({ type: 'launch', launch: reached.launch })
    if (gated) await journalEstimate(run, standard?.baseline ?? standard?.update?.previous)
    const lookup = standard?.baseline && lookupFor(run, standard.baseline, options)
    const confirmer = lookup && confirmerFor(run, lookup)
    const standingOf: Session['standingOf'] = (result) =>
      confirmer?.standingOf(result) ?? { state: standard?.update ? 'known' : 'incomparable' }
    const isKnown = (result: CaseResult): boolean =>
      result.outcome !== 'error' && standingOf(result).state === 'known'
    return {
      run,
      standingOf,
      resultAt: scheduleCases(run, confirmer, earlier === undefined),
      async finish() {
        const isUp = await run.isServerUp(standard !== undefined)
        if (isUp && standard?.update) await repeatForBaseline(run, plan.datasets)
        if (isUp && lookup) await followSuspicions(run, lookup, standingOf)
        if (target.settings.repeatAndIsolate) {
          return isolateAfterRun(run, plan, { isKnown, restart: reached?.restart })
        }
        // A wrong answer that its rerun has cleared is noise, and needs no explanation.
        const needsCause = (result: CaseResult): boolean => {
          const { state } = standingOf(result)
          if (state === 'known' || state === 'unrecorded') return result.outcome === 'error'
          return !(state === 'unconfirmed' || state === 'doubtful') || !isModelCause(result.cause)
        }
        if (gated && isUp) await checkCompany(run, run.results.filter(needsCause))
      },
      async close() {
        await reached?.close()
        run.close()
      },
    }
  } catch (error) {
    await reached?.close()
    const message = printable(createRedactor(options.target.settings)(messageOf(error)))
    throw new PlainError(error instanceof Error ? error.name : 'Error', message)
  }
}

/** The folder is a new one when there was no run to resume, and the search then says why. */
function readEarlier(folder: string, search: () => string): JournalEntry[] {
  const entries = readJournal(folder)
  return entries.length > 0 ? entries : readJournal(search())
}

async function journalEstimate(run: Run, baseline?: Baseline): Promise<void> {
  const done = new Set(run.results.map(({ id }) => id))
  const cases = run.cases.filter(({ id }) => !done.has(id))
  const estimate = await estimateOn(run.server, { ...run, cases, baseline }, run.signal)
  if (!estimate) return
  run.journal({ type: 'estimate', seconds: estimate.seconds, text: describeEstimate(estimate) })
}

function lookupFor(
  run: Run,
  baseline: Baseline,
  { plan: { datasets } }: SessionOptions,
): BaselineLookup {
  const lookup = createBaselineLookup(
    run.redact(baseline),
    { settings: publicSettings(run.settings), datasets },
    run.server.facts.reportedContextSize,
  )
  // Said now, since the run may take hours and can no longer pass.
  if (lookup.mismatch) run.journal({ type: 'note', text: lookup.mismatch })
  return lookup
}

function confirmerFor(run: Run, lookup: BaselineLookup): FailureConfirmer {
  const { cases, reruns, rerun, isSettled, executor, server } = run
  const width = (): number => (executor.isSerial ? 1 : server.traffic.width())
  return createFailureConfirmer({ lookup, cases, reruns, rerun, isSettled, width })
}

/** A resumed run does not settle, since a resume is how the untried cases are asked for. */
function scheduleCases(
  run: Run,
  confirmer: FailureConfirmer | undefined,
  maySettle: boolean,
): Session['resultAt'] {
  const settles = createSettler()
  let isRed = false
  const { cases, executor } = run
  const resultAt = runCases(executor, cases, async (testCase, placing) => {
    const result = await run.execute(testCase, placing)
    await confirmer?.review(testCase, result)
    const standing = confirmer?.standingOf(result)
    if (standing?.state !== 'regressed') return result
    if (!isRed) run.journal({ type: 'note', text: `regressed: ${result.id}: ${standing.evidence}` })
    isRed = true
    if (settles(result) && maySettle) run.settle()
    return result
  })
  if (!confirmer) return resultAt

  const keyAt = (position: number): string => untrialledId(cases[position]?.id ?? '')
  const trials = groupBy(cases.keys(), keyAt)
  return async (position) => {
    for (const trial of trials.get(keyAt(position)) ?? []) await resultAt(trial)
    return resultAt(position)
  }
}
