import { expect, it } from 'vitest'
import { llamaCommand } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { setUpBox } from '../support/one-box.ts'

const granite = (...args) =>
  llamaCommand(0, { model: modelFile('granite'), template: null, args: ['-t', '1', ...args] })

it('promotes a good image and rolls a bad one back, by the steps of docs/ci.md', async () => {
  const box = await setUpBox(
    { v1: granite(), v2: granite('-ub', '256'), v3: granite('--skip-chat-parsing'), v4: ['false'] },
    {
      TOOL_EVAL_SUITES: 'protocol',
      TOOL_EVAL_SCENARIOS: 'chat/booleans',
      TOOL_EVAL_MAX_TOKENS: '64',
    },
  )
  const baselineImage = () => JSON.parse(box.project.read('baselines/qwen27b.json')).labels.image
  const begun = await box.begin('v1')
  expect(begun.code, begun.output).toBe(0)

  const promoted = await box.runJob('v2')
  expect(promoted.code, promoted.output).toBe(0)
  expect([await box.inProduction(), baselineImage()]).toEqual(['v2', 'v2'])
  expect((await box.shell('git -C remote.git log -1 --format=%s main')).stdout).toBe('Accept v2\n')

  box.project.write('job-summary.md', '')
  const refused = await box.runJob('v3')
  console.log(box.project.read('job-summary.md'))
  expect(refused.code, refused.output).toBe(1)
  expect([await box.inProduction(), baselineImage()]).toEqual(['v2', 'v2'])
  expect(box.project.read('job-summary.md')).toMatch(
    /^\s*## ❌ qwen27b: regressed.*v2 → v3.*### Findings/s,
  )
  expect(box.project.read('reports/trend.html')).toMatch(/regressed.*v3.*passed the gate.*v2/s)

  const unbootable = await box.runJob('v4')
  expect(unbootable.code, unbootable.output).toBe(3)
  expect([await box.inProduction(), baselineImage()]).toEqual(['v2', 'v2'])
  expect((await box.runJob('v2')).output).toContain('Production already runs v2')
})
