import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { startLlamaServer } from './llama-server.ts'

async function drift(args, flags) {
  const { baseUrl, stop } = await startLlamaServer({ args: ['-fa', 'on', ...args] })
  return run({ baseUrl, suites: ['drift'], driftDepths: [512], ...flags }).finally(stop)
}

it('finds that llama-server agrees with itself', async () => {
  const { cases } = await drift(['-np', '4'], { scenarios: ['cache', 'batch', 'decode'] })
  expect(cases.filter(({ outcome }) => outcome !== 'pass')).toEqual([])
})

it('passes another attention kernel, and fails a 4-bit KV cache', async () => {
  const baseline = join(createProject({}, { bare: true }).dir, 'baseline.json')
  const flags = { baseline, scenarios: ['short'] }
  await drift([], { ...flags, update: true })
  expect((await drift(['-fa', 'off'], flags)).gate.verdict).toBe('pass')
  expect((await drift(['-ctk', 'q4_0', '-ctv', 'q4_0'], flags)).gate.verdict).toBe('regressed')
})
