import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { InfraError } from '../../src/errors.ts'
import { loadSuite } from '../../suites/index.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'

it("gives a case back what each of its trials kept, across a resume, and takes the case's word for a loss", async () => {
  const { dir } = createProject({}, { bare: true })
  const baseline = join(dir, 'baseline.json')
  const flags = { simulator: true, suites: ['protocol'], noWarmup: true, baseline, outputDir: dir }
  let down = true
  let revision = '1'
  const seen = []
  vi.spyOn(await loadSuite('protocol'), 'plan').mockImplementation(async () => [
    {
      scenario: 'own',
      title: 'Keeps a mark',
      revision,
      async run({ baseline, trial }) {
        if (down && trial === 3) throw new InfraError('unreachable', 'down')
        baseline.keep({ mark: trial === 3 ? 'rare-mark' : 'usual-mark' })
        if (!baseline.recording) seen.push(baseline.kept)
        if (baseline.kept.length > 0) baseline.regressed('the mark moved')
        return { outcome: 'pass' }
      },
    },
  ])

  await run({ ...flags, update: true, trials: 3 })
  down = false
  const recorded = await run({ ...flags, update: true, trials: 3, resume: true })
  expect(JSON.stringify(recorded)).not.toContain('usual-mark')
  expect(readFileSync(baseline, 'utf8').match(/usual-mark/g)).toHaveLength(1)

  const { gate, reruns } = await run(flags)
  expect(gate).toMatchObject({
    verdict: 'regressed',
    evidence: { 'protocol/own#1': 'the mark moved' },
  })
  expect(reruns).toBeUndefined()
  revision = '2'
  await run(flags)
  expect(seen).toEqual([
    [{ mark: 'usual-mark' }, { mark: 'usual-mark' }, { mark: 'rare-mark' }],
    [],
  ])
})
