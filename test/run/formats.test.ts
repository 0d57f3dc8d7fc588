import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderJUnit, renderReport } from '../../reporters/index.ts'
import { readBaseline } from '../../src/gate/baseline-file.ts'
import { judgeRun } from '../../src/gate/judge-run.ts'
import { journalPath, readJournal } from '../../src/run/journal.ts'
import { readRecord } from '../../src/run/stored-run.ts'
import { concludeRecord } from '../../src/session/conclude.ts'
import { createProject, ROOT } from '../support/project.ts'

const folder = join(ROOT, 'test/fixtures/format-1')
const gate = { verdict: 'regressed', regressions: ['tool-calls/TC-01@0.75#1'] }

it('opens and renders a record of format 1', () => {
  const record = readRecord(join(folder, 'record.json'))
  expect(record).toMatchObject({ score: 50, sweep: { breakingPoint: 0.25 }, gate })
  expect(renderReport(record)).toContain('The breaking point fell from 75% to 25%.')
  expect(renderJUnit([record])).toContain('type="wrong-behaviour"')
})

it('reads every line of a journal of format 1, and comes to its verdict again', () => {
  const entries = readJournal(folder)
  expect(entries).toHaveLength(readFileSync(journalPath(folder), 'utf8').trim().split('\n').length)
  expect(concludeRecord(entries, false)).toMatchObject({ score: 50, gate })
})

it('judges a run by a baseline of format 1', () => {
  const baseline = readBaseline(join(folder, 'baseline.json'))
  expect(baseline.pinnedContextSize).toBe(16_384)
  expect(judgeRun(readRecord(join(folder, 'record.json')), { baseline }).gate).toMatchObject(gate)
})

it('refuses a record or a journal of a newer format', () => {
  const newer = (name) => [
    name,
    readFileSync(join(folder, name), 'utf8').replace(/("formatVersion": ?)1/, '$199'),
  ]
  const { dir } = createProject(Object.fromEntries(['record.json', 'journal.jsonl'].map(newer)))
  expect(() => readRecord(join(dir, 'record.json'))).toThrow('newer vitest-tool-eval')
  expect(() => readJournal(dir)).toThrow('newer vitest-tool-eval')
})
