import { expect, it } from 'vitest'
import { renderReport } from '../../reporters/index.ts'
import { sweepOf } from '../support/records.ts'

it.each([
  [['✓✓✓✓'], { breakingPoint: 0.4, atLeast: true, firstDegradation: null, monotonic: true }],
  [
    ['✓✓✓✓', '✓✓✗✗'],
    { breakingPoint: 0.2, atLeast: false, firstDegradation: 0.3, monotonic: true },
  ],
  [['✓◐◐◐'], { breakingPoint: 0.1, atLeast: false, firstDegradation: 0.2 }],
  [['◐◐◐✗'], { breakingPoint: 0.3, firstDegradation: 0.4 }],
  [['✓✗✓✗'], { breakingPoint: 0.1, firstDegradation: 0.2, monotonic: false }],
  [['✗✗✗✗', '✓✓✓✗'], { breakingPoint: 0.3, alreadyFailing: ['S1'] }],
  [['✗✗✗✗', '✗✗✗✗'], { breakingPoint: null, atLeast: false }],
  [['✓✓!!'], { breakingPoint: 0.2, atLeast: true, firstDegradation: null, unmeasured: [0.3, 0.4] }],
  [['✓!✓!'], { breakingPoint: 0.1, atLeast: true, monotonic: false }],
  [['!!!!'], { breakingPoint: null, firstDegradation: null }],
])('reads the sweep %j', (rows, expected) => {
  expect(sweepOf(...rows).sweep).toMatchObject(expected)
})

it('shows scenario by level with token counts, and says "at least" of a limit never reached', () => {
  const report = renderReport(sweepOf('✓✓✓', '✗✗✗'))
  expect(report).toMatch(/level +10% +20% +30%\n +tokens +10,000 +20,000 +30,000\n +S1 +✓ +✓ +✓\n/)
  expect(report).toContain('Holds to at least 30,000 tokens (30%).')
  expect(report).toContain('Already failing at the lowest level: S2.')
})

it('calls out a pattern that is not monotonic, and suggests the diagnosis', () => {
  expect(renderReport(sweepOf('✓✗✓✗'))).toMatch(/Suspect: S1 .*--repeat-and-isolate/s)
})

it('folds a table that is wider than the terminal', () => {
  const table = renderReport(sweepOf('✓✓✓✓✓✓✓✓✓✓'), { width: 60 }).match(/^ +(level|tokens) .*/gm)
  expect(table).toHaveLength(4)
  expect(Math.max(...table.map((line) => line.length))).toBeLessThanOrEqual(60)
})
