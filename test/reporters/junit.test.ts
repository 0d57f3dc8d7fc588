import { expect, it } from 'vitest'
import { renderJUnit } from '../../reporters/index.ts'
import { recordOf, result } from '../support/records.ts'

const results = [...'✓◐✗!-'].map((mark, at) => result(`S${at}`, mark, { excerpt: 'user: hello' }))
const caseOf = (xml, id) =>
  xml.split('<testcase ').find((part) => part.includes(`tool-calls/${id}#1`))

it('keeps failures apart from errors, with the cause, a transcript and the rerun command', () => {
  const xml = renderJUnit([recordOf(results)])
  expect(xml).toMatch(/<testsuite [^>]*tests="5" failures="1" errors="1" skipped="1"/)
  expect(caseOf(xml, 'S1')).toMatch(/^[^<]*<system-out>\s*<!\[CDATA\[Partial: half right/)
  expect(caseOf(xml, 'S2')).toMatch(/<failure [^>]*type="wrong-behaviour"/)
  expect(caseOf(xml, 'S2')).toContain('user: hello')
  expect(caseOf(xml, 'S2')).toContain('npx tool-eval --project gpu --cases tool-calls/S2#1')
  expect(caseOf(xml, 'S3')).toMatch(/<error [^>]*type="timeout"/)
  expect(caseOf(xml, 'S4')).toContain('<skipped message="not supported"/>')
  expect(xml).toContain('<property name="score" value="50"/>')
})

it('fails a partial outcome under --strict', () => {
  expect(caseOf(renderJUnit([recordOf(results, { strict: true })]), 'S1')).toContain('<failure ')
})

it('names a test the same whatever its outcome, and tells repeats apart', () => {
  const namesOf = (...marks) =>
    renderJUnit([recordOf(marks.map((mark) => result('S', mark)))]).match(
      /<testcase [^>]*? name="[^"]*"/g,
    )
  expect(namesOf('✓')).toEqual(namesOf('✗'))
  expect(new Set(namesOf('✓', '✓')).size).toBe(2)
})

it('is never all green for a run that scored nothing, or whose shards do not agree', () => {
  expect(renderJUnit([recordOf([result('S', '-')])])).toMatch(/<error [^>]*nothing was scored/)
  const passed = recordOf([result('S', '✓')])
  expect(renderJUnit([passed])).not.toContain('<error ')
  const flawed = { ...passed, status: 'incomplete', flaws: ['Shard 2 differs from shard 1.'] }
  expect(renderJUnit([flawed])).toMatch(/<error [^>]*Shard 2 differs/)
})
