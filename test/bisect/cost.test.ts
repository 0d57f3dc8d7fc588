import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { printBisectCost } from '../../src/cli/bisect-cost.ts'
import { newRunFolder } from '../../src/run/run-folder.ts'
import { estimateOffline } from '../../src/session/estimate-run.ts'
import { planTarget } from '../../src/session/plan-target.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { createTarget } from '../../src/settings/target.ts'
import { recordOf, result } from '../support/records.ts'

function targetOf(name, selection) {
  const root = mkdtempSync(join(tmpdir(), 'bisect-cost-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const flags = { launch: 'serve {} --port 1', json: true, dryRun: true, ...selection }
  return createTarget(name, root, resolveSettings({ name, flags }), [])
}

async function costOf(target) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  await printBisectCost(target, { values: ['good', 'bad'] })
  return JSON.parse(log.mock.lastCall[0])
}

it("takes the boot time from the last launch, whatever the target's name holds", async () => {
  const target = targetOf('qwen 27b', { short: true })
  const folder = newRunFolder(target)
  const record = { ...recordOf([result('S1', '✓')]), launch: { command: null, loadTimeMs: 42_000 } }
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'record.json'), JSON.stringify(record))
  expect((await costOf(target)).bootSeconds).toBe(42)
})

it('counts a sampled case once at each end, since the search does not repeat it', async () => {
  const target = targetOf('gpu', { suites: ['ruler'], rulerTasks: ['niah_single_1'] })
  const { cases } = await planTarget(target)
  const once = estimateOffline({ cases, settings: target.settings }).seconds
  const { seconds, bootSeconds } = await costOf(target)
  expect(seconds[0]).toBe(Math.round(2 * bootSeconds + 2 * once))
})
