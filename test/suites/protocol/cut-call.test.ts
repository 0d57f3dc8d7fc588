import { expect, it } from 'vitest'
import { LIMIT_PROBES } from '../../../suites/protocol/probes/limits.ts'

const probe = LIMIT_PROBES.find(({ id }) => id === 'max-tokens-call')

/** A model that thinks for this many tokens, and then writes a call of 300. */
async function runWith(thinking) {
  const budgets = []
  const finding = await probe.run(async (asked) => {
    const request = { ...asked, maxTokens: asked.maxTokens ?? 1000 }
    const used = Math.min(request.maxTokens, thinking + 300)
    const isWhole = used === thinking + 300
    const [call] = probe.play().calls
    budgets.push(request.maxTokens)
    const reply = {
      content: '',
      reasoning: { text: `I have thought for ${Math.min(used, thinking)} tokens.` },
      calls: used > thinking ? [isWhole ? call : { ...call, arguments: '{"pa' }] : [],
      finishReason: isWhole ? 'tool_calls' : 'length',
      usage: { completionTokens: used },
    }
    return { request, reply }
  })
  return [finding, budgets]
}

it('cuts a call, however long the model thinks first', async () => {
  expect(await runWith(10)).toEqual([undefined, [40]])
  expect(await runWith(200)).toEqual([undefined, [40, 1000, 460]])
})

it('is skipped when no call begins', async () => {
  expect(await runWith(5000)).toEqual([
    { skipped: expect.stringMatching(/began a call/), byChance: true },
    [40, 1000],
  ])
})
