import { NEWER_DEVIATIONS } from '../client/defects.ts'
import type { Case } from '../run/case.ts'
import { untrialledId } from '../run/case-id.ts'
import { describeDifferences } from '../run/differences.ts'
import type { RunHeader } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import type { Baseline, BaselineCase } from '../run/sections/baseline.ts'
import { isSampled } from '../run/trial-count.ts'
import { formatCount } from '../text/format.ts'
import { samplingDifferences } from './conditions.ts'

/** What one case is held against. */
export interface Reference extends BaselineCase {
  /** It counts only through its suite's mean. */
  sampled: boolean
  /** Its prompt or its grader has changed since. */
  revised?: boolean
  /** The baseline lacks it. Like a case that was skipped there, it has no scores. */
  added?: boolean
  /**
   * The preset has gained it since, and it tries a feature that many servers have always lacked. Its
   * failure is reported, and says nothing about an upgrade.
   */
  newInPreset?: boolean
}

/** A baseline, made ready to judge one run. */
export interface BaselineLookup {
  baseline: Baseline
  /** Those of the run. */
  settings: RunHeader['settings']
  /** Why no case at all can be compared. */
  mismatch: string | undefined
  /** The case's past, or in words why it has none that compares. */
  referenceOf(result: Case | CaseResult): Reference | string
  /** Whether the baseline never showed this kind of server defect. */
  isNewDefect(kind: string): boolean
  /** How unlikely one case's loss must be. It falls as cases, and chances to be wrong, grow. */
  caseLevel: number
  /** The window that the server reports, when it is below the baseline's. */
  shrunkWindow: number | undefined
  /** The window is not known to be as large as it was. */
  mayOverflow: boolean
}

export function createBaselineLookup(
  baseline: Baseline,
  { settings, datasets }: Pick<RunHeader, 'settings' | 'datasets'>,
  window: number | null,
): BaselineLookup {
  const changed = samplingDifferences(baseline, settings)
  const mismatch =
    changed.length === 0
      ? undefined
      : `The baseline is from other settings: ${describeDifferences(changed)}.`
  const pinned = baseline.pinnedContextSize
  const cases = Object.values(baseline.cases)
  const knownDefects = new Set([
    ...cases.flatMap(({ defects }) => defects ?? []),
    ...(baseline.deviationsVersion ? [] : NEWER_DEVIATIONS),
  ])
  const windowBefore = Number(baseline.server.window ?? pinned ?? Number.POSITIVE_INFINITY)

  function referenceOf(result: Case | CaseResult): Reference | string {
    const id = untrialledId(result.id)
    const past = Object.hasOwn(baseline.cases, id) ? baseline.cases[id] : undefined
    if (mismatch) return 'ran with other settings'
    const sampled = isSampled(result, datasets)
    const data = baseline.datasets[result.suite]
    if ((past || data) && data !== datasets[result.suite]?.hash) {
      return `from other ${result.suite} data than the baseline's`
    }
    if (!past) {
      const newInPreset = Boolean(settings.preset && result.selfChecked?.judgesBlame)
      return { scores: [], revision: result.revision, sampled, added: true, newInPreset }
    }
    if (result.pressure !== null && pinned && pinned !== (settings.contextSize ?? pinned)) {
      return `sized by --context-size ${settings.contextSize}, not the baseline's window of ${formatCount(pinned)}`
    }
    if (past.revision === result.revision) return { ...past, sampled }
    // Its prompt may be of another length now, and its own data of another meaning.
    return { ...past, sampled, revised: true, promptTokens: undefined, kept: undefined }
  }

  return {
    baseline,
    settings,
    mismatch,
    referenceOf,
    isNewDefect: (kind) => !knownDefects.has(kind),
    caseLevel: 0.07 / Math.max(70, cases.filter(({ scores }) => scores.length > 1).length),
    shrunkWindow: window !== null && window < windowBefore ? window : undefined,
    mayOverflow: window === null || window < windowBefore,
  }
}
