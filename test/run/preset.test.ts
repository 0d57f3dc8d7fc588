import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderReport } from '../../reporters/terminal/report.ts'
import { planCases } from '../../src/plan/plan-cases.ts'
import { estimatePrefill } from '../../src/run/estimate.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { loadSuite } from '../../suites/index.ts'
import { conversation, logFile } from '../support/agent-log.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { simulator } from '../support/servers.ts'

const preset = 'upgrade'

async function plan(flags, target = {}) {
  const { settings } = resolveSettings({ name: 'gpu', flags, target })
  const context = { settings, root: '.', importFile: (path) => import(path) }
  const { cases, warnings } = await planCases(context, loadSuite)
  const suites = cases.map(({ suite }) => suite).filter((name, at, all) => name !== all[at - 1])
  const count = (name) => cases.filter(({ suite }) => suite === name).length
  return { cases, warnings, suites, count }
}

it("runs the cheap checks first, the user's log among them, and a canary last", async () => {
  const { cases, warnings, suites, count } = await plan(
    { replay: [logFile(conversation('walruses', 2))] },
    { preset },
  )
  expect(suites.join(' ')).toBe(
    'tool-calls protocol fuzz coding replay stability drift agents stability',
  )
  expect(['tool-calls', 'coding', 'replay'].map(count)).toEqual([15, 2, 2])
  expect(cases.slice(-2).map(({ scenario }) => scenario)).toEqual(['return', 'canary-2'])
  expect(warnings).toEqual([])
})

it('adds whole suites to it, unless a higher layer names them', async () => {
  const added = await plan({ preset }, { suites: ['coding', 'tool-calls'] })
  expect(['tool-calls', 'coding', 'drift'].map(added.count)).toEqual([69, 32, 8])
  const replaced = await plan({ suites: ['tool-calls'] }, { preset })
  expect([replaced.cases.length, replaced.warnings]).toEqual([69, []])
})

it("gives way to the user's settings, and warns of none of its own", async () => {
  const own = await plan({ preset, soakDuration: '1m' }, { categories: ['K'] })
  expect([own.count('tool-calls'), own.warnings]).toEqual([13, []])
  expect(own.cases.map(({ scenario }) => scenario)).toContain('stretch-1')
  const named = await plan({ preset, scenarios: ['TC-40', 'edit-crlf'] })
  expect([named.cases.length, named.warnings]).toEqual([2, []])
  expect((await plan({ preset, perfOnly: true })).warnings).toEqual([])
  await expect(plan({ preset: 'upgarde' })).rejects.toThrow(/--preset cannot be.*Expected upgrade/)
})

it('says what a small server left untested, and catches the bug of a warm cache', {
  tags: 'slow',
}, async () => {
  const baseline = join(createProject().dir, 'baseline.json')
  const flags = { preset, api: 'chat', baseline }
  const serving = (...faults) =>
    simulator({ contextSize: 8192, faults: ['no-logprobs', ...faults] })
  const good = await serving()
  await run({ ...flags, baseUrl: good.baseUrl, update: true, trials: 2 })

  const passed = await run({ ...flags, baseUrl: good.baseUrl })
  expect(passed.gate.verdict).toBe('pass')
  expect(renderReport(passed)).toMatch(/Not tested: drift: the server gave no logprobs/)

  const failed = await run({ ...flags, baseUrl: (await serving('mtp-cache-after')).baseUrl })
  expect(failed.gate.verdict).toBe('regressed')
  expect(renderReport(failed).split('\n').length).toBeLessThanOrEqual(36)
})

it.each([
  { preset, contextSize: 16_384 },
  { suites: ['replay'], replay: true },
])(
  'estimates the prefill of %j within a quarter',
  { tags: 'slow' },
  async ({ replay, ...given }) => {
    const log = () => logFile(['owls', 'bats'].flatMap((topic) => conversation(topic, 6)))
    const flags = { ...given, replay: replay && [log()] }
    const { baseUrl, usage } = await simulator({ contextSize: flags.contextSize })
    await run({ ...flags, baseUrl })
    const estimate = estimatePrefill((await plan(flags)).cases, 'shared', 16_384)
    expect(Math.abs(estimate / (usage.promptTokens - usage.cachedTokens) - 1)).toBeLessThan(0.25)
  },
)
