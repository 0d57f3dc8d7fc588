import { toCase } from '../../src/run/plan.ts'
import { resultOf } from '../../src/run/result.ts'
import { concludeRecord } from '../../src/session/conclude.ts'

export const VERDICTS = {
  '✓': { outcome: 'pass' },
  '◐': { outcome: 'partial', message: 'half right' },
  '✗': { outcome: 'fail', cause: 'wrong-behaviour', message: 'wrong' },
  '!': { outcome: 'error', cause: 'timeout', message: 'slow' },
  '-': { outcome: 'skipped', message: 'not supported' },
}

/** A result with the outcome that a report's mark stands for. */
export function result(scenario, mark, { pressure = null, trial = 1, ...rest } = {}) {
  const spec = { scenario, title: 'does its job', revision: '1', category: 'A', pressure }
  return { ...resultOf(toCase('tool-calls', spec, trial), VERDICTS[mark]), ...rest }
}

export function recordOf(results, settings = {}) {
  const header = {
    ...{ formatVersion: 1, id: 'run', target: 'gpu', toolVersion: '0', settings, datasets: {} },
    ...{
      startedAt: '2026-01-01T00:00:00.000Z',
      rerunFlags: ['--project', 'gpu'],
      suites: ['tool-calls'],
    },
  }
  return concludeRecord(
    [
      { type: 'start', header, planned: results.map(({ id }) => id) },
      ...results.map((result) => ({ type: 'case', result })),
      { type: 'end', at: '2026-01-01T00:01:00.000Z' },
    ],
    false,
  )
}

/** The record of a sweep at 10%, 20% and so on, from one row of marks for each scenario. */
export function sweepOf(...rows) {
  return recordOf(
    rows.flatMap((marks, row) =>
      [...marks].map((mark, at) =>
        result(`S${row + 1}`, mark, { pressure: (at + 1) / 10, promptTokens: (at + 1) * 10_000 }),
      ),
    ),
  )
}
