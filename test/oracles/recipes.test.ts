import { expect, it } from 'vitest'
import { applyRecipe, planLaunch } from '../../src/settings/recipe/apply.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { flagValue, shellWords } from '../../src/text/shell-words.ts'
import { SHARED_DATA, sharedFile } from '../support/shared-data.ts'

const QWEN = 'Qwen/Qwen3.6-27B-FP8'

it.skipIf(!SHARED_DATA).each([
  ['minimax-m2.7-awq4', 'cyankiwi/MiniMax-M2.7-AWQ-4bit', 196_608, undefined],
  ['qwen3.6-27b-fp8', QWEN, 262_144, undefined],
  ['qwen3.6-27b-fp8-mtp', QWEN, 262_144, 2],
  ['qwen3.6-27b-fp8-dflash', QWEN, 262_144, 15],
])('reads the published recipe %s', (name, model, contextSize, draftTokens) => {
  const flags = { recipe: sharedFile(`recipes/${name}-vllm.yaml`) }
  const { settings } = resolveSettings({ name: 'default', flags })
  const baseUrl = 'http://127.0.0.1:8000/v1'
  expect(applyRecipe(settings, '.')).toMatchObject({ baseUrl, model, contextSize })

  const { command } = planLaunch(settings, '.').recipe
  expect(command).not.toMatch(/\{\w+\}|\n|\\/)
  const speculation = JSON.parse(flagValue(shellWords(command), '--speculative-config') ?? '{}')
  expect(speculation.num_speculative_tokens).toBe(draftTokens)
})
