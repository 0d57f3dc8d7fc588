import { expect, it } from 'vitest'
import { renderReport } from '../../reporters/index.ts'
import { recordOf, result } from '../support/records.ts'

it('scores only what was measured, and says how much that was', () => {
  const report = renderReport(recordOf([result('S1', '✓'), result('S2', '◐'), result('S3', '!')]))
  expect(report).toContain('75.0 (2 of 3 scored)')
  expect(report).toContain('incomplete: 1 case could not be measured')
})

it('shows cases that failed for one reason once', () => {
  const report = renderReport(recordOf(['S1', 'S2', 'S3'].map((id) => result(id, '!'))))
  expect(report.match(/timeout: slow/g)).toHaveLength(1)
  expect(report).toContain('no score (0 of 3 scored)')
})

it("keeps a model's escape sequences from the terminal", () => {
  const message = 'a\u001B[2Jb\u001B]0;title\u0007c\u009Bd\re\u202Ef'
  const report = renderReport(recordOf([result('S1', '✗', { message, warnings: [message] })]))
  expect(report).not.toMatch(/[^\P{Cc}\n]|\u202E/u)
})
