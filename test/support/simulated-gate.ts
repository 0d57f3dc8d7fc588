import './built-ins.ts'
import { createBaselineLookup } from '../../src/gate/baseline-lookup.ts'
import { createFailureConfirmer } from '../../src/gate/confirm-failures.ts'
import { toBaseline } from '../../src/gate/record-baseline.ts'
import { repeatWhileUseful } from '../../src/gate/repeat-for-baseline.ts'
import { toCase } from '../../src/run/plan.ts'
import { resultOf } from '../../src/run/result.ts'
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
  const own = new Map()
  const { width = 1, repeats } = options
  const rerun = (testCase, placing) => measure(testCase, 'rerun', placing)
  const measure = async (testCase, type, placing) => {
    const played = play(testCase, placing)
    const { mark, ...fields } = typeof played === 'string' ? { mark: played } : played
    const result = { ...resultOf(testCase, VERDICTS[mark]), ...fields }
    result.totals = { ...result.totals, completionTokens: 1 }
    own.set(testCase.scenario + testCase.suite, [
      ...(own.get(testCase.scenario + testCase.suite) ?? []),
      result,
    ])
    entries.push({ type, result })
    return result
  }
  const lookup = baseline && createBaselineLookup(baseline, { settings, datasets }, null)
  const confirmer =
    lookup &&
    createFailureConfirmer({
      lookup,
      cases,
      reruns: [],
      rerun,
      width: () => width,
      isSettled: () => false,
    })
  for (const testCase of cases) {
    const result = await measure(testCase, 'case')
    await confirmer?.review(testCase, result)
  }
  // `repeats` is a recording's budget for further trials, as a multiple of its first pass.
  if (repeats) {
    const tried = () =>
      cases.map((testCase) => ({ testCase, results: own.get(testCase.scenario + testCase.suite) }))
    const left = () => (1 + repeats) * cases.length - (entries.length - 2)
    await repeatWhileUseful(tried, left, (wave) => Promise.all(wave.map((one) => rerun(one))))
  }
  return concludeRecord(entries, false)
}

export async function simulateBaseline(specs, play, options = {}) {
  return toBaseline(await simulateRun(specs, play, { trials: 7, ...options }))
}

export const scenarios = (count, fields = {}) =>
  Array.from({ length: count }, (_, at) => ({ scenario: `S${at}`, ...fields }))
