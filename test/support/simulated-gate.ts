import { createBaselineLookup } from '../../src/gate/baseline-lookup.ts'
import { createFailureConfirmer } from '../../src/gate/confirm-failures.ts'
import { toBaseline } from '../../src/gate/record-baseline.ts'
import { toCase } from '../../src/run/plan.ts'
import { resultOf } from '../../src/run/result.ts'
import { BASELINE_TRIALS } from '../../src/run/trial-count.ts'
import { concludeRecord } from '../../src/session/conclude.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { VERDICTS } from './records.ts'

const DEFAULTS = resolveSettings({ name: 'gpu' }).settings

/**
 * Runs the real reruns and verdict over made-up results, with no server. `play(case)` gives a
 * report's mark, or an object with `mark` and fields for the result.
 */
export async function simulateRun(specs, play, options = {}) {
  const { trials = 1, baseline, minScore, datasets = {}, suite = 'tool-calls' } = options
  const settings = { ...DEFAULTS, ...options.settings }
  const cases = specs.flatMap((spec) =>
    Array.from({ length: trials }, (_, at) =>
      toCase(spec.suite ?? suite, { title: '', revision: '1', ...spec }, at + 1),
    ),
  )
  const header = { formatVersion: 1, id: 'run', target: 'gpu', toolVersion: '0', rerunFlags: [] }
  const entries = [
    {
      type: 'start',
      header: {
        ...header,
        startedAt: '2026-01-01T00:00:00Z',
        settings,
        datasets,
        suites: [...new Set(cases.map(({ suite }) => suite))],
      },
      planned: cases.map(({ id }) => id),
    },
    { type: 'standard', standard: { baseline, minScore, filtered: options.filtered } },
  ]
  const measure = async (testCase, type = 'rerun') => {
    const played = play(testCase)
    const { mark, ...fields } = typeof played === 'string' ? { mark: played } : played
    const result = { ...resultOf(testCase, VERDICTS[mark]), ...fields }
    entries.push({ type, result })
    return result
  }
  const lookup = baseline && createBaselineLookup(baseline, { settings, datasets }, null)
  const confirmer = lookup && createFailureConfirmer({ lookup, cases, reruns: [], rerun: measure })
  for (const testCase of cases) {
    const result = await measure(testCase, 'case')
    await confirmer?.review(testCase, result)
  }
  return concludeRecord(entries, false)
}

export async function simulateBaseline(specs, play, options = {}) {
  return toBaseline(await simulateRun(specs, play, { trials: BASELINE_TRIALS, ...options }))
}

export const scenarios = (count, fields = {}) =>
  Array.from({ length: count }, (_, at) => ({ scenario: `S${at}`, ...fields }))
