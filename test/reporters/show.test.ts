import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { writeRecord } from '../../src/run/run-folder.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'

it("prints a conversation once up to where the baseline's run parts from it, and then both", {
  tags: 'slow',
}, async () => {
  const { dir, cli } = createProject({}, { bare: true })
  const flags = {
    simulator: true,
    scenarios: 'TC-01',
    outputDir: dir,
    baseline: join(dir, 'b.json'),
  }
  const old = await run({ ...flags, update: true, trials: 3 })
  const now = await run({ ...flags, fault: ['clueless'] })
  for (const record of [old, now]) writeRecord(record.folder, record)
  const shown = async (...words) => (await cli(['show', ...words, '--output-dir', dir])).output

  const text = await shown(now.id, 'tc-1')
  expect(text).toMatch(
    /user: .*Osaka.*The baseline's run.*call: get_weather.*✓ pass.*This run.*I do not know.*✗ wrong-behaviour/s,
  )
  expect(text.match(/user: /g)).toHaveLength(1)
  rmSync(old.folder, { recursive: true })
  expect(await shown('TC-01')).toMatch(
    /^[^\n]*\n +✗ wrong-behaviour.*In the baseline, the model said\n +call: get_weather.*I do not know/s,
  )
})
