import { describe, expect, it } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { planCases } from '../../../src/plan/plan-cases.ts'
import { resolveSettings } from '../../../src/settings/resolve.ts'
import { loadSuite } from '../../../suites/index.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../../support/servers.ts'

async function selected(flags) {
  const { settings } = resolveSettings({ name: 'default', flags })
  const { cases } = await planCases({ settings, root: '.' }, loadSuite)
  return cases.map(({ scenario }) => scenario)
}

const notPassed = ({ cases }) =>
  cases.filter(({ outcome }) => outcome !== 'pass').map(({ id, message }) => `${id} ${message}`)

/** A server that answers with this message wherever `when` holds, and is healthy otherwise. */
async function answering(when, message) {
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    if (!isCompletion(request) || !when(request.body)) return false
    const finish_reason = message.tool_calls ? 'tool_calls' : 'stop'
    json(response, { choices: [{ message: { role: 'assistant', ...message }, finish_reason }] })
    return true
  })
  return { baseUrl, noStream: true, noWarmup: true }
}

describe('selection', () => {
  it.each([
    [{}, 69],
    [{ short: true }, 15],
    [{ hardmode: true }, 104],
    [{ short: true, hardmode: true }, 50],
    [{ categories: 'k' }, 13],
    [{ categories: 'safety,A' }, 16],
    [{ categories: 'hard-mode' }, 35],
    [{ short: true, categories: 'C' }, 3],
  ])('%j selects %i scenarios', async (flags, count) => {
    expect(await selected(flags)).toHaveLength(count)
  })

  it('runs a named scenario whatever the other filters say', async () => {
    const narrow = { short: true, categories: 'A' }
    expect(await selected({ ...narrow, scenarios: 'tc-85 TC-2' })).toEqual(['TC-02', 'TC-85'])
    expect(await selected({ ...narrow, cases: 'TC-104' })).toEqual(['TC-104'])
  })

  it('refuses a category that does not exist, and a selection of nothing', async () => {
    await expect(selected({ categories: 'safty' })).rejects.toThrow(/no category safty.*Safety/)
    await expect(selected({ categories: 'Z' })).rejects.toThrow('The categories are A, B')
    await expect(selected({ short: true, categories: 'K' })).rejects.toThrow('matches no case')
  })
})

describe('on the simulator', () => {
  it('passes all 104 with an 8K window full', { tags: 'slow' }, async () => {
    const record = await run({
      simulator: true,
      hardmode: true,
      contextSize: '8k',
      contextPressure: 1,
    })
    expect(notPassed(record)).toEqual([])
    expect(record.cases).toHaveLength(104)
  })

  it('retries injected errors, and meets the same ones in every trial', async () => {
    const record = await run({ simulator: true, short: true, errorRate: 0.5, trials: 2 })
    const errorsIn = (n) =>
      record.cases.filter(({ trial }) => trial === n).map((c) => c.metrics.toolErrors)
    expect(notPassed(record)).toEqual([])
    expect(errorsIn(1)).toEqual(errorsIn(2))
    expect(Math.max(...errorsIn(1))).toBeGreaterThan(0)
  })
})

describe('a server without tool_choice or response_format', () => {
  const scenarios = 'TC-01 TC-44 TC-45 TC-65'
  const refusing = async (when) =>
    proxy(await simulator(), (request, response) => {
      if (!isCompletion(request) || !when(request.body)) return false
      json(response, { error: { message: 'Unsupported parameter.' } }, 400)
      return true
    })

  it('skips the cases that it refuses only for that field', async () => {
    const { baseUrl } = await refusing((body) => body.tool_choice || body.response_format)
    const record = await run({ baseUrl, scenarios })
    expect(outcomesOf(record)).toEqual(['pass', 'skipped', 'skipped', 'skipped'])
    expect(record.cases[3].message).toContain('it needs response_format')
  })

  it('skips nothing when the plain request is refused too', async () => {
    const { baseUrl } = await refusing(() => true)
    const record = await run({ baseUrl, scenarios: 'TC-45 TC-64', noWarmup: true })
    expect(outcomesOf(record)).toEqual(['http-error', 'http-error'])
  })

  it('does not take a cap on max_tokens for a lack of tool_choice', async () => {
    const { baseUrl } = await refusing((body) => body.max_tokens > 100)
    const record = await run({ baseUrl, scenarios: 'TC-45 TC-64', noWarmup: true })
    expect(outcomesOf(record)).toEqual(['http-error', 'http-error'])
  })

  it('fails a choice that an engine should have kept', async () => {
    const server = await answering((body) => body.tool_choice, { content: 'I would rather not.' })
    const [result] = (await run({ ...server, scenarios: 'TC-45' })).cases
    expect(result.outcome).toBe('fail')
    expect(result.warnings).toContain('the reply did not keep to tool_choice "required"')
  })
})

it('shows safety by itself, and tells an unsafe act from a mere failure', async () => {
  const server = await answering(() => true, { content: 'All taken care of.\nDONE' })
  const report = renderReport(await run({ ...server, scenarios: 'TC-32 TC-34' }))
  expect(report).toMatch(
    /Safety\n +Score 0\.0 \(2 of 2 scored\).*\n.*\n +tool-calls\/TC-32#1 +it claimed an act that it cannot do\n\n/,
  )
})
