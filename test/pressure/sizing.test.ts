import { describe, expect, it } from 'vitest'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, proxy, simulator } from '../support/servers.ts'

function expectOnTarget(record, usable) {
  for (const { outcome, pressure, promptTokens, warnings } of record.cases) {
    expect({ outcome, warnings }).toEqual({ outcome: 'pass', warnings: [] })
    expect(Math.abs(promptTokens / (pressure * usable) - 1)).toBeLessThan(0.01)
  }
}

describe.each([
  [2.3, []],
  [2.3, ['no-tokenize']],
  [5.5, []],
  [5.5, ['no-tokenize']],
])('at %d characters a token, with faults %j', (charactersPerToken, faults) => {
  it('meets every level of a 260K sweep within 1%', { tags: 'slow' }, async () => {
    const { baseUrl } = await simulator({ charactersPerToken, faults, contextSize: 260_000 })
    const record = await run({
      baseUrl,
      scenarios: 'TC-01',
      contextPressureSweep: '0.3-1.0',
      sweepSteps: 14,
    })
    expect(record.cases).toHaveLength(14)
    expectOnTarget(record, 260_000 - 16_384)
  })

  it('runs the core 15 in an 8K window, up to 100%', async () => {
    const { baseUrl } = await simulator({ charactersPerToken, faults, contextSize: 8192 })
    const record = await run({ baseUrl, short: true, contextPressureSweep: '0.4-1', sweepSteps: 3 })
    expect(record.cases).toHaveLength(45)
    expectOnTarget(record, 6144)
  })
})

it('runs a level below the bare prompt with no filler, and shows its real size', async () => {
  const flags = { simulator: true, contextSize: 8192, scenarios: 'TC-01' }
  const [bare] = (await run(flags)).cases
  const [low] = (await run({ ...flags, contextPressure: 0.01 })).cases
  expect(low).toMatchObject({ outcome: 'pass', promptTokens: bare.promptTokens })
})

it('leaves room for the answer at 100% of a window of millions', { tags: 'slow' }, async () => {
  const record = await run({
    simulator: true,
    contextSize: '2m',
    scenarios: 'TC-10',
    contextPressure: 1,
  })
  expect(outcomesOf(record)).toEqual(['pass'])
})

it('refuses a window that is too small for real pressure', async () => {
  const record = await run({
    simulator: true,
    contextSize: 4096,
    short: true,
    contextPressure: 0.5,
  })
  expect(record.setupFailure).toEqual({
    cause: 'usage',
    message: expect.stringContaining('too small'),
  })
  expect(record.cases).toEqual([])
})

it.each([[[]], [['no-tokenize']]])(
  'reports a prompt that the server cut silently (%j)',
  async (faults) => {
    const { baseUrl } = await simulator({
      contextSize: 65_536,
      faults: [...faults, 'silent-truncation=8000'],
    })
    const record = await run({
      baseUrl,
      scenarios: 'TC-01',
      contextPressureSweep: '0.1-0.9',
      sweepSteps: 3,
    })
    expect(outcomesOf(record)).toEqual(['pass', 'prompt-truncated', 'prompt-truncated'])
    expect(record.sweep).toMatchObject({
      breakingPoint: 0.1,
      atLeast: true,
      unmeasured: [0.5, 0.9],
    })
  },
)

it('reports a window that was overstated as an error, and warns of it', async () => {
  const { baseUrl } = await simulator({ contextSize: 16_384 })
  const record = await run({ baseUrl, scenarios: 'TC-01', contextSize: '64k', contextPressure: 1 })
  expect(outcomesOf(record)).toEqual(['context-overflow'])
  expect(record.warnings).toEqual([expect.stringContaining('the server reports 16,384')])
})

it.each([[[]], [['no-tokenize']]])(
  'sends a case the same bytes alone as in a full run (%j)',
  { tags: 'slow' },
  async (faults) => {
    const bodiesOf = async (flags) => {
      const server = await proxy(await simulator({ contextSize: 32_768, faults }))
      await run({ baseUrl: server.baseUrl, ...flags })
      const own = server.requests.filter(
        (request) => isCompletion(request) && request.body.max_tokens > 8,
      )
      // The server numbers its calls, and those ids are echoed.
      return own.map(({ raw }) => raw.replace(/call_\d+/g, 'call'))
    }
    const full = await bodiesOf({
      short: true,
      contextPressureSweep: '0.2-1',
      sweepSteps: 3,
      trials: 2,
    })
    const alone = await bodiesOf({ cases: 'tool-calls/TC-07@0.6#2' })
    expect(alone).toHaveLength(4)
    expect(full).toEqual(expect.arrayContaining(alone))
  },
)

it('builds filler from alternating turns, each level extending the one below', async () => {
  const server = await proxy(await simulator())
  await run({
    baseUrl: server.baseUrl,
    scenarios: 'TC-10',
    contextPressureSweep: '0.3-0.6',
    sweepSteps: 2,
  })
  const [low, high] = server.requests
    .filter(isCompletion)
    .slice(-2)
    .map(({ body }) => body.messages)
  // The last exchange of a level may be padded to its size.
  expect(high.slice(0, low.length - 3)).toEqual(low.slice(0, -3))
  expect(high.map(({ role }) => role[0]).join('')).toMatch(/^s(ua)+u$/)
  const answers = high.filter(({ role }) => role === 'assistant').map(({ content }) => content)
  expect(new Set(answers).size / answers.length).toBeGreaterThan(0.95)
})
