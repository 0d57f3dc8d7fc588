import { expect, it } from 'vitest'
import { createProject } from '../support/project.ts'
import { BROKEN_TEMPLATE, gateLlamaServer } from './gate-run.ts'

it('passes a restarted llama-server, and stops it with a broken chat template', async () => {
  const { dir } = createProject()
  const flags = ['--scenarios', 'capital-France', 'trip-Rome', 'weather']
  const recorded = await gateLlamaServer({}, dir, [...flags, '--update', '--trials', '3'])
  expect(recorded.code).toBe(0)

  const same = await gateLlamaServer({}, dir, flags)
  expect(same.record.gate).toMatchObject({
    verdict: 'pass',
    knownFailures: ['tool-calls/weather#1'],
    changes: [],
  })
  expect(same.code).toBe(0)

  const broken = await gateLlamaServer({ template: BROKEN_TEMPLATE }, dir, flags)
  expect(broken.record.gate.regressions).toEqual(
    expect.arrayContaining(['tool-calls/capital-France#1', 'tool-calls/trip-Rome#1']),
  )
  expect(broken.record.gate.changes).toMatchObject([{ what: 'chat template' }])
  expect(broken.code).toBe(1)
})
