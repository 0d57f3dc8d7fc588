import { isMeasuredChange } from '../causes.ts'
import { firstOfEach } from '../group-by.ts'
import { groupFindings } from '../run/findings.ts'
import { baselineFlags, rerunCommand } from '../run/rerun-command.ts'
import type { CaseResult } from '../run/result.ts'
import type { Target } from '../settings/target.ts'
import { significant, sum } from '../stats/summary.ts'
import { formatCount, formatDuration, plural } from '../text/format.ts'
import { NOTHING_SPENT } from './budget.ts'
import { byCost, coldRunsFor, coldTokens, isDear, uncachedTokens } from './cost.ts'
import { didNotPass } from './experiment.ts'
import { type Conclusions, investigate } from './investigate.ts'
import type { PastCase } from './laboratory.ts'
import {
  createLaboratory,
  type Equipment,
  type FinishedCases,
  withPromptSize,
} from './real-laboratory.ts'
import { endOf } from './sequence.ts'
import type { Explanation } from './study.ts'
import { createTrail } from './trail.ts'

interface IsolateOptions extends Equipment {
  run: FinishedCases
  /** Failures that need no diagnosis. */
  isKnown(result: CaseResult): boolean
  /** The ids to diagnose. By default every failure that is not known. */
  only?: readonly string[]
}

/** What Ctrl-C can lose. Each entry repeats all the diagnoses, so they are not written more often. */
const SAVE_EVERY_MS = 250
const NOTE_EVERY_MS = 15_000

/** Diagnoses a run's failures on its server, and journals what is learnt as it goes. */
export async function isolateFailures(options: IsolateOptions): Promise<void> {
  const { run, isKnown, only } = options
  const { settings } = run.target
  const budget = { caseRuns: settings.isolateRuns, minutes: settings.isolateMinutes }
  const planned = new Set(run.cases.map(({ id }) => id))
  const results = run.results
    .filter(({ id }) => planned.has(id))
    .sort((a, b) => endOf(a) - endOf(b))
  const groups = groupFindings(results.filter(didNotPass))
  const groupOf = new Map(groups.flatMap((members, at) => members.map((member) => [member, at])))
  const history = results.map((result) => ({
    ...withPromptSize(result, run.server),
    group: groupOf.get(result),
  }))
  const failed = firstOfEach(history.filter(didNotPass), ({ id }) => id)
  const wanted = failed.filter((result) => (only ? only.includes(result.id) : !isKnown(result)))
  const knownFailures = only ? 0 : failed.length - wanted.length
  const failures = wanted.filter((result) => !isMeasuredChange(result))
  if (failures.length < wanted.length) {
    const text =
      'changed token probabilities are not isolated, as their cases say where they changed. To find the version or flag, use tool-eval bisect.'
    run.journal({ type: 'note', text })
  }
  const trail = createTrail(history, run.saveEvidence)
  const startedAt = performance.now()
  const elapsed = (): number => Math.round(performance.now() - startedAt)

  const save = ({ diagnoses, spent }: Conclusions): void => {
    const counts = { failures: failures.length, knownFailures, ...spent }
    run.journal({
      type: 'isolation',
      diagnoses,
      isolation: { ...counts, durationMs: elapsed(), budget },
    })
  }
  let notedAt = 0
  const note = (text: string, spent: Conclusions['spent'], transient = true): void => {
    notedAt = elapsed()
    const runs = `${formatCount(spent.caseRuns)} of ${plural(budget.caseRuns, 'case run')}`
    const time = `${formatDuration(notedAt)} of ${budget.minutes}m`
    run.journal({
      type: 'note',
      transient,
      text: `${text} [${plural(spent.uncachedTokens, 'uncached token')}, ${runs}, ${time}]`,
    })
  }

  let latest = (): Conclusions => ({ diagnoses: [], spent: NOTHING_SPENT })
  let timer: NodeJS.Timeout | undefined
  save(latest())
  if (failures.length > 0) run.journal({ type: 'note', text: describePlan(failures, history) })
  try {
    const conclusions = await investigate({
      history,
      failures,
      seed: settings.seed,
      maxCaseRuns: budget.caseRuns,
      lab: createLaboratory(run, options, trail),
      keepRequests: trail.save,
      commandFor: (explanation, victim) => commandFor(run, explanation, victim),
      onStart(victim, spent) {
        const price = isDear(victim)
          ? `, at ${formatCount(coldTokens(victim))} tokens for a cold run`
          : ''
        note(`isolating ${victim.id}${price}`, spent, !isDear(victim))
      },
      onProgress(snapshot) {
        latest = snapshot
        if (elapsed() - notedAt > NOTE_EVERY_MS) note('still isolating', snapshot().spent)
        timer ??= setTimeout(() => {
          timer = undefined
          save(snapshot())
        }, SAVE_EVERY_MS)
      },
    })
    latest = () => conclusions
  } finally {
    clearTimeout(timer)
    save(latest())
  }
}

/** States the cost before it is spent. A fault that needs replays costs more, as progress then shows. */
function describePlan(failures: readonly PastCase[], history: readonly PastCase[]): string {
  const leads = firstOfEach(failures.toSorted(byCost), ({ group }) => group)
  // The cold runs and one more prefill, for another API.
  const expected = sum(leads.map((lead) => coldTokens(lead) * (coldRunsFor(lead) + 1)))
  const ofRun = history.map(uncachedTokens)
  const took = `${ofRun.every(({ exact }) => exact) ? '' : 'at most '}${formatCount(sum(ofRun.map(({ tokens }) => tokens)))}`
  const risk = leads.some(({ outcome }) => outcome === 'error')
    ? ', more if requests that err are not cached'
    : ''
  const about = formatCount(significant(expected, 2))
  const cost =
    expected > 0
      ? `: expect about ${about} uncached tokens${risk} (the run's cases took ${took})`
      : ''
  return `isolating ${plural(failures.length, 'failure')} in ${plural(leads.length, 'group')}${cost}`
}

function commandFor(
  { target, results }: { target: Target; results: readonly CaseResult[] },
  { sequence, needs }: Explanation,
  victim: PastCase,
): string {
  const { parallel, strict } = target.settings
  const isWide = parallel !== 'auto' && parallel > 1
  const width = needs?.parallel ?? 1
  return rerunCommand(target, sequence, [
    // The config or the environment may set a width of its own.
    ...(width > 1 || (isWide && sequence.length > 1) ? ['--parallel', String(width)] : []),
    ...(needs?.cache ? ['--cache', needs.cache] : []),
    ...baselineFlags(target.settings, results.find(({ id }) => id === victim.id) ?? {}),
    // A partial outcome exits with 0 otherwise.
    ...(victim.outcome === 'partial' && !strict ? ['--strict'] : []),
  ])
}
