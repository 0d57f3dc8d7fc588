import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { renderJUnit } from '../../../reporters/junit/render-junit.ts'
import { createProject } from '../../support/project.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy } from '../../support/servers.ts'
import { warehouse } from './support.ts'

const soak = (flags) =>
  run({
    suites: ['stability'],
    ...(flags.baseUrl ? {} : { simulator: true }),
    ...(flags.soakDuration ? {} : { soakRequests: 13 }),
    contextSize: 2048,
    ...flags,
  })
const firstProblem = ({ cases }) => cases.find(({ cause }) => cause)
const said = (content) => ({ messages: [{ role: 'user', content }] })

function soakFile(...lines) {
  const text = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line)))
  const { dir } = createProject({ 'my requests.jsonl': text.join('\r\n') }, { bare: true })
  return join(dir, 'my requests.jsonl')
}

/** The simulator, but for the completions to which `answer` gives a text or a status. */
async function withAnswers(answer) {
  return proxy(await warehouse(), (request, response) => {
    const given = isCompletion(request) && answer(request.body)
    if (typeof given === 'number') json(response, { error: { message: 'Engine dead.' } }, given)
    else if (given) {
      json(response, { choices: [{ message: { content: given }, finish_reason: 'stop' }] })
    }
    return Boolean(given)
  })
}

describe('the soak', () => {
  it('finds nothing in about 200 requests to a healthy server', { tags: 'slow' }, async () => {
    const { cases } = await run({ simulator: true, suites: ['stability'] })
    expect(new Set(cases.flatMap(({ outcome, warnings }) => [outcome, ...warnings]))).toEqual(
      new Set(['pass']),
    )
    const steps = cases.filter(({ category }) => category === 'soak')
    expect(steps.reduce((sum, { totals }) => sum + totals.requests, 0)).toBeCloseTo(200, -1)
    expect(new Set(steps.map(({ title }) => title)).size).toBe(6)
    expect(steps.filter(({ promptTokens }) => promptTokens > 8192).length).toBeGreaterThan(10)
    expect([cases[0].category, cases.at(-1).category]).toEqual(['canary', 'canary'])
  })

  it.each(['messages', 'responses'])('finds nothing on the %s API', async (api) => {
    expect(new Set(outcomesOf(await soak({ api, soakRequests: 13 })))).toEqual(new Set(['pass']))
  })

  it.each([
    ['nan-after-long=2', 'degenerate-output', /a long prompt that is new/, 14, 16_384],
    ['nan-after-cancel', 'degenerate-output', /a stream that is cancelled midway/, 14, 2048],
    ['leak-after=58', 'leaked-tool-call', /stability\/soak-\d+ {2}a/, 14, 2048],
  ])(
    'says when %s struck and what came just before',
    async (fault, cause, named, soakRequests, contextSize) => {
      const record = await soak({ fault: [fault], soakRequests, contextSize })
      const first = firstProblem(record)
      expect(first.cause).toBe(cause)
      expect(first.message).toMatch(/went bad.*\nIt last passed .* after \d+ requests of traffic/)
      expect(first.message).toMatch(named)
      const later = record.cases.slice(record.cases.indexOf(first) + 1)
      expect(new Set(later.map(({ message }) => message))).toEqual(
        new Set([`the server's canary still fails, as it has since stability/${first.scenario}`]),
      )
      expect(later.filter(({ totals }) => totals.promptTokens > 8192)).toEqual([])
    },
  )

  it('finds replies that went to the wrong request', { tags: 'slow' }, async () => {
    const { title, message } = firstProblem(await soak({ fault: ['cross-talk'], soakRequests: 13 }))
    expect([title, message]).toEqual(['4 requests at once', expect.stringMatching(/only another/)])
  })

  it('finds the reply of a request that ended earlier', { tags: 'slow' }, async () => {
    const { title, cause, message } = firstProblem(
      await soak({ fault: ['stale-reply'], soakRequests: 39 }),
    )
    expect([title, cause]).toEqual(['4 requests at once', 'wrong-behaviour'])
    expect(message).toMatch(
      /server mixed up conversations.*only another request held, in stability/,
    )
  })

  it('finds requests that fail only when they overlap', async () => {
    const flags = { suites: ['stability'], scenarios: ['soak-1'], fault: ['concurrency'] }
    const [{ message }] = (await run({ ...flags, simulator: true })).cases
    expect(message).toContain('pass alone fail when they overlap')
  })

  it('finds a server that stops calling tools deep in its window', async () => {
    const flags = { suites: ['stability'], scenarios: ['deep-call'], fault: ['breaks-above'] }
    const [{ message }] = (await run({ ...flags, simulator: true, contextSize: 65_536 })).cases
    expect(message).toMatch(/expected a call of get_order.*\nThe prompt had 4\d,\d+ tokens/)
  })

  it('says that a server was bad from the start', async () => {
    const { id, message } = firstProblem(await soak({ fault: ['degenerate'], soakRequests: 1 }))
    expect([id, message]).toEqual(['stability/canary-0#1', expect.stringMatching(/before this/)])
  })

  it('does not blame the server for a weak model that answers wrongly and loops', async () => {
    const { baseUrl } = await withAnswers(({ messages }) => {
      const asked = messages.at(-1).content
      // It gets one of the six canaries right.
      if (/number 646148/.test(asked)) return '646148'
      return /Describe/.test(asked) ? 'It is a nice place. '.repeat(40) : 'Hello!'
    })
    const record = await soak({ baseUrl, soakRequests: 13 })
    expect(firstProblem(record)).toBeUndefined()
    expect(record.cases[0].warnings).toEqual([
      expect.stringMatching(/text canary failed from the start/),
      expect.stringMatching(/tool canary failed from the start/),
    ])
  })

  it.each([
    ['Hello!', 'pass'],
    ['!'.repeat(99), 'degenerate-output'],
  ])('takes one odd canary for a slip, unless it is nonsense (%#)', async (reply, outcome) => {
    let served = 0
    const { baseUrl } = await withAnswers(() => ++served === 16 && reply)
    const cases = [0, 1, 2].map((round) => `stability/canary-${round}`)
    expect(outcomesOf(await run({ baseUrl, cases }))).toEqual(['pass', outcome, 'pass'])
  })
})

describe("a soak with the user's own requests", () => {
  const poison = [said('Hi.'), '', said('Here is the TRIGGER.'), said('Bye.')]

  it('sends each as it was written, to its own API, with the model and a budget', async () => {
    const chat = { model: 'other', ...said('One.'), temperature: 1.3, stop: ['x'] }
    const responses = { input: 'Two.', max_output_tokens: 20, stream: true }
    const front = await proxy(await warehouse())
    const record = await run({
      baseUrl: front.baseUrl,
      soakFile: soakFile(chat, { url: '/v1/responses', body: responses }),
      cases: ['stability/own-1', 'stability/own-2'],
    })
    expect(outcomesOf(record)).toEqual(['pass', 'pass'])
    expect(front.requests.slice(-2).map(({ path, body }) => [path, body])).toEqual([
      ['/v1/chat/completions', { ...chat, model: 'simulated', max_tokens: 8192 }],
      ['/v1/responses', { ...responses, model: 'simulated' }],
    ])
  })

  it.each([{}, { soakDuration: 0.3 }])(
    'names the request that breaks the server, and cases that do so again (%j)',
    async (bound) => {
      const flags = { fault: ['nan-after-text'], soakFile: soakFile(...poison) }
      const { message } = firstProblem(await soak({ ...flags, ...bound }))
      expect(message).toContain('stability/own-3  your request at my requests.jsonl:3')
      const cases = /--cases (.*)/.exec(message)[1].split(' ')
      const replay = outcomesOf(await run({ simulator: true, ...flags, cases }))
      expect([replay[0], replay.at(-1)]).toEqual(['pass', 'degenerate-output'])
    },
  )

  it.each([
    [false, /That was stability\/own-3.*canary still passes/, 1],
    [true, /does not answer a one-line canary.*Engine dead[\s\S]*own-3/, 3],
  ])('tells a refused request from a dead server (%s)', async (dies, message, errors) => {
    let dead = false
    const { baseUrl } = await withAnswers(({ messages }) => {
      const struck = messages[0].content.includes('TRIGGER')
      dead ||= struck && dies
      return (struck || dead) && 500
    })
    const cases = ['own-1', 'own-3', 'own-4', 'canary-1'].map((id) => `stability/${id}`)
    const record = await run({ baseUrl, soakFile: soakFile(...poison), cases })
    expect(firstProblem(record).message).toMatch(message)
    expect(outcomesOf(record).filter((cause) => cause === 'http-error')).toHaveLength(errors)
  })

  it.each([{}, { soakDuration: 0.3 }])(
    'keeps what a server quotes of a request out of JUnit (%j)',
    async (bound) => {
      const { baseUrl } = await proxy(await warehouse(), (request, response) => {
        const isOwn = request.raw.includes('my diary')
        if (isOwn) json(response, { error: { message: 'Cannot read: my diary' } }, 400)
        return isOwn
      })
      const flags = { soakFile: soakFile(said('my diary')), ...bound }
      const cases = [bound.soakDuration ? 'stability/stretch-1' : 'stability/own-1']
      const record = await run({ baseUrl, ...flags, cases })
      expect(firstProblem(record).message).toContain('my diary')
      expect(renderJUnit([record])).not.toContain('my diary')
    },
  )

  it.each([
    [[said('Hi.'), '{"messages":'], /requests.jsonl:2: it is not JSON/],
    [[said('Hi.'), '', { prompt: 'Hi.' }], /requests.jsonl:3: messages/],
    [[{ url: 'http://example.invalid/', body: said('Hi.') }], /requests.jsonl:1: url/],
    [[''], /holds no request/],
  ])('refuses a bad file before any request (%#)', async (lines, message) => {
    await expect(soak({ soakFile: soakFile(...lines) })).rejects.toThrow(message)
  })
})

describe('a timed soak', () => {
  it('sends traffic for that long in one case', async () => {
    const { cases } = await soak({ soakDuration: 0.3 })
    expect(cases.at(-1)).toMatchObject({ id: 'stability/stretch-1#1', outcome: 'pass' })
    expect(cases.at(-1).durationMs).toBeGreaterThanOrEqual(300)
  })

  it('ends at once when the server has gone bad, however long it was to be', async () => {
    const { cases } = await run({
      simulator: true,
      soakDuration: '24h',
      fault: ['nan-after-long=2'],
      cases: ['stability/stretch-1', 'stability/stretch-200'],
    })
    expect(cases.at(-1).cause).toBe('degenerate-output')
  })

  it('takes a count or a duration, not both', async () => {
    await expect(soak({ soakDuration: '1h', soakRequests: 5 })).rejects.toThrow(/Drop one/)
  })
})
