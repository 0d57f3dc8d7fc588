import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { WIRE_FORMATS } from '../../../src/client/formats.ts'
import { build } from '../../../src/dictation/build.ts'
import { LONG_VALUE } from '../../../src/dictation/features/values.ts'
import { compileJsonSchema } from '../../../src/json-schema.ts'
import { exitCodeOf } from '../../../src/run/exit-code.ts'
import { presetOmits } from '../../../src/settings/preset-registry.ts'
import { planFixed } from '../../../suites/fuzz/plan.ts'
import { planRandom } from '../../../suites/fuzz/plan-random.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../../support/servers.ts'
import { startGateway } from './gateway.ts'
import { BUGS, MISCOPIERS } from './planted.ts'

const fuzz = (flags) => run({ suites: 'fuzz', ...flags })
const failuresOf = ({ cases }) => cases.filter(({ outcome }) => outcome === 'fail')
const controlsFor = (cases) =>
  cases.reduce((total, { metrics }) => total + (metrics.controlRequests ?? 0), 0)
const built = ({ sample }) => build(sample)

/** The fixed cases whose bodies hold this text. */
const casesWith = (text) => FIXED.filter(({ body }) => body.includes(text)).map(({ id }) => id)
const caseWith = (text) => casesWith(text)[0]
const FIXED = planFixed('chat', 42, true).map((planned) => ({
  id: planned.id,
  body: JSON.stringify(built(planned).body),
}))

async function behind(bug, flags) {
  const gateway = await startGateway((await simulator()).baseUrl, bug)
  onTestFinished(gateway.close)
  return fuzz({ baseUrl: gateway.baseUrl, ...flags })
}

/** Even the plainest call comes twice, so no twin can tell who repeats it. */
const DOUBLED_CALLS = {
  reply: ({ calls }) => calls.push(...calls.map((call) => ({ ...call, id: 'b' }))),
}

describe('the plan', () => {
  it('keeps its ids with any seed, and its random cases with any budget', () => {
    for (const api of Object.keys(WIRE_FORMATS)) {
      const idsWith = (seed) => planFixed(api, seed, api === 'chat').map(({ id }) => id)
      expect(idsWith(1)).toEqual(idsWith(2))
    }
    const bodiesOf = (count) => planRandom('chat', 7, count).map((planned) => built(planned).body)
    expect(bodiesOf(9).slice(0, 3)).toEqual(bodiesOf(3))
  })

  it.each(['chat', 'messages'])('gives the preset each argument once, streamed, on %s', (api) => {
    const planned = planFixed(api, 42, true)
    const [kept, omitted] = [false, true].map((isOmitted) =>
      planned.filter(
        ({ id }) =>
          presetOmits({ preset: 'upgrade', api }, { suite: 'fuzz', scenario: id }) === isOmitted,
      ),
    )
    const isSweep = ({ id }) => /values|schemas|names/.test(id)
    expect(kept.filter(isSweep)).toEqual(planned.filter((one) => isSweep(one) && one.sample.stream))
    expect(
      omitted.filter(({ id }) => /replies/.test(id)).map(({ sample }) => sample.features[0]),
    ).toEqual([LONG_VALUE])
  })

  it('dictates only arguments that their schemas allow', () => {
    const sweeps = planFixed('messages', 42, false).filter(({ id }) =>
      /values|schemas|names/.test(id),
    )
    const planned = [...sweeps, ...planRandom('messages', 42, 8)].map(built)
    const problems = planned.flatMap(({ body, calls }) =>
      calls.flatMap(({ name, args }) =>
        compileJsonSchema(body.tools.find((tool) => tool.name === name).input_schema, name)(args),
      ),
    )
    expect(problems).toEqual([])
  })
})

it('passes a healthy server in at most 160 requests, and one for each shape of an agent', {
  tags: 'slow',
}, async () => {
  const server = await simulator()
  const { cases } = await fuzz({ baseUrl: server.baseUrl })
  expect(cases.filter(({ outcome, warnings }) => outcome !== 'pass' || warnings.length)).toEqual([])
  expect(cases.length).toBeGreaterThan(130)
  const shapes = cases.filter(({ scenario }) => scenario.includes('/agents-'))
  expect(server.usage.requests - shapes.length).toBeLessThanOrEqual(160)
})

it.each([
  ['lists repeats', (text) => text],
  ['lists each code once', (text) => [...new Set(text.split(' '))].join(' ')],
])('finds a message that reaches the prompt twice, with a model that %s', async (_, list) => {
  const bug = {
    request({ messages }) {
      if (messages[0].role === 'system') messages.unshift(messages[0])
    },
    reply: (answer) => void Object.assign(answer, { content: list(answer.content) }),
  }
  const { cases } = await behind(bug, { scenarios: caseWith('"role":"system","content":"Note') })
  expect(cases[0].finding).toMatch(/the system message reaches the prompt twice/)
})

describe('a bug that needs a trigger', () => {
  it.each([
    [
      'ref-as-string',
      '"$ref":"#/$defs/Object"',
      'schema-violation',
      'a parameter whose schema is a $ref arrives as a string',
    ],
    [
      'cut-at-delimiter',
      '</parameter>',
      'protocol-violation',
      'a string argument that holds "</parameter>" is cut there',
    ],
    [
      'stop-in-reasoning',
      'Think it over',
      'empty-answer',
      'with a stop string and reasoning that quotes the reply, the reply has no answer and no call',
    ],
    [
      'drops-tool-results',
      '"role":"tool"',
      'protocol-violation',
      'with a call and its result in the history, the tool result never reaches the prompt',
    ],
  ])('%s is named, and shrinks to 600 bytes', async (fault, text, cause, trigger) => {
    const record = await fuzz({
      simulator: true,
      fault,
      scenarios: [caseWith(text), 'chat/names-1'],
    })
    const [failure, ...others] = failuresOf(record)
    expect(others).toEqual([])
    expect(failure).toMatchObject({ cause, finding: `${trigger}, streamed or not` })
    expect(failure.message).toContain('Verdict: server.')
    const name = /fuzz-\w+\.json/.exec(failure.message)[0]
    expect(readFileSync(join(record.folder, 'attachments', name)).length).toBeLessThanOrEqual(600)
  })

  it.each([
    ['none', 'nil'],
    ['arg-value', '</arg_value>'],
    ['chunk-start', 'data: [DONE]'],
    ['held-back', 'if x <'],
    ['equal-calls', '{\\"text\\":\\"red\\"}'],
    ['streamed-logprobs', 'logprobs'],
    ['escaped-result', 'text that lookup returned'],
  ])('%s is laid on a server that can be neither forced nor read', async (name, text) => {
    const [bug, trigger] = BUGS[name]
    const record = await behind(bug, { scenarios: caseWith(text) })
    expect(failuresOf(record).map(({ finding }) => finding)).toEqual([
      expect.stringMatching(trigger),
    ])
  })

  it('is one finding when the parser misses the type under many spellings', {
    tags: 'slow',
  }, async () => {
    const [bug] = BUGS['plain-types']
    const record = await behind(bug, { scenarios: 'chat/schemas-1,chat/schemas-2,chat/schemas-3' })
    const [findings, triggers] = [
      ({ finding }) => finding,
      ({ message }) => message.split('\n')[0],
    ].map((key) => new Set(failuresOf(record).map(key)))
    expect([...findings]).toEqual([expect.stringMatching(/misses its type/)])
    expect(triggers.size).toBeGreaterThan(1)
  })

  it('is searched for once, however many cases it turns red', async () => {
    const scenarios = 'chat/names-1,chat/names-2'
    const flags = { simulator: true, fault: 'changing-id' }
    const { cases: one } = await fuzz({ ...flags, scenarios: 'chat/names-1' })
    const { cases } = await fuzz({ ...flags, scenarios })
    expect(cases[1].finding).toBe(cases[0].finding)
    expect(controlsFor(cases)).toBeLessThan(1.5 * controlsFor(one))
  })

  it('is not sought in each argument when any call has it', async () => {
    const flags = { simulator: true, fault: 'empty-arguments', scenarios: 'messages/schemas-1' }
    const [{ finding, totals }] = (await fuzz(flags)).cases
    expect(finding).toContain('with any call')
    expect(totals.requests).toBe(1)
  })

  it('is not searched for when it strikes at random', async () => {
    const flags = {
      simulator: true,
      fault: 'mangled-calls',
      scenarios: 'chat/schemas-1',
      trials: 8,
    }
    const { cases } = await fuzz(flags)
    expect(new Set(outcomesOf({ cases }))).toEqual(new Set(['pass', 'partial']))
    expect(Math.max(...cases.map(({ metrics }) => metrics.controlRequests ?? 0))).toBeLessThan(15)
  })

  it('is found behind another in the same request', async () => {
    const faults = ['cut-at-delimiter', 'changing-id']
    const [{ finding, message }] = (
      await fuzz({ simulator: true, fault: faults, scenarios: caseWith('</parameter>') })
    ).cases
    expect(finding).toContain('</parameter>')
    expect(message).toMatch(/Also: with any call, .*only when streamed/)
  })
})

describe('a model that miscopies', () => {
  const scenarios = ['chat/values-1', 'chat/markup-1']

  it('is skipped where its output can be forced', async () => {
    const { cases } = await fuzz({ simulator: true, fault: 'miscopies', scenarios })
    expect(cases.map(({ message }) => message.split('\n').at(-1))).toEqual(
      Array(2).fill('Verdict: model. With the output forced, the same reply arrives right.'),
    )
  })

  it('is not asked again for each argument that was forced', async () => {
    const flags = { simulator: true, fault: 'miscopies', scenarios: 'messages/schemas-2' }
    expect((await fuzz(flags)).cases).toMatchObject([
      { outcome: 'skipped', totals: { requests: 1 } },
    ])
  })

  it('does not hide damage that a stream does to a later argument', async () => {
    const fault = ['miscopies', 'split-characters']
    const { cases } = await fuzz({ simulator: true, fault, scenarios: 'chat/values-2' })
    expect(cases[0].finding).toMatch(/outside ASCII.*only when streamed/)
  })

  it('is not taken for the server when it errs in five wordings running', async () => {
    const [bug] = BUGS.none
    const unlucky = {
      reply: (answer, body) =>
        body.messages[0].content.startsWith('Read with care') || bug.reply(answer, body),
    }
    expect(outcomesOf(await behind(unlucky, { scenarios: caseWith('nil') }))).toEqual(['partial'])
  })

  it.each([
    ['copies well', {}],
    ['does not', MISCOPIERS['lower-case']],
  ])('and %s is not cleared by a control that the server refuses', async (_, model) => {
    const oneSlot = {
      request: ({ n }) => (n > 1 ? 400 : undefined),
      reply(answer, body) {
        model.reply?.(answer, body)
        if (body.n) Object.assign(answer, { content: 'Which one?', calls: [] })
      },
    }
    const record = await behind(oneSlot, { scenarios: 'chat/options-4' })
    expect(outcomesOf(record)).toEqual([expect.stringMatching(/partial|skipped/)])
  })

  it('leaks no call by quoting a value that holds markup', async () => {
    const answersInJson = {
      reply(answer) {
        const [call] = answer.calls
        if (call?.arguments.includes('</function>'))
          Object.assign(answer, { content: call.arguments, calls: [] })
      },
    }
    const record = await behind(answersInJson, { scenarios: caseWith('</function>') })
    expect(outcomesOf(record)).toEqual(['partial'])
  })

  it('costs no control when the budget could not hold the right reply', async () => {
    const { cases } = await behind({}, { scenarios: 'chat/values-1,chat/values-2', maxTokens: 8 })
    expect(cases[1].message).toContain('Verdict: model. Even the right reply would not fit')
    expect(cases[1].metrics.controlRequests).toBeUndefined()
  })

  it('does not hide a bug of the parser', async () => {
    const fault = ['miscopies', 'cut-at-delimiter']
    const { cases } = await fuzz({ simulator: true, fault, scenarios: caseWith('</parameter>') })
    expect(cases[0].message).toMatch(
      /<\/parameter>[\s\S]*Verdict: server. It happens when the output is forced/,
    )
  })

  it('is not joined by a parser that was only given what the template rounded', async () => {
    const upstream = await simulator({ faults: ['miscopies'] })
    const server = await proxy(upstream, (request) => {
      if (request.path === '/tokenize')
        request.raw = request.raw.replace('0.30000000000000004', '0.3')
    })
    const record = await fuzz({
      baseUrl: server.baseUrl,
      scenarios: casesWith('0.30000000000000004'),
    })
    expect(outcomesOf(record)).toContain('skipped')
    expect(failuresOf(record)).toEqual([])
  })

  it('is skipped when it miscopies plain text too, and is partial when nothing tells', async () => {
    expect(
      outcomesOf(await behind(MISCOPIERS['no-accents'], { scenarios: caseWith('Straße') })),
    ).toEqual(['skipped'])
    expect(outcomesOf(await behind(DOUBLED_CALLS, { scenarios: 'chat/names-1' }))).toEqual([
      'partial',
    ])
  })
})

describe('against a baseline', () => {
  async function gate(before, after, scenarios, edit = (text) => text) {
    const baseline = join(mkdtempSync(join(tmpdir(), 'tool-eval-')), 'baseline.json')
    onTestFinished(() => rmSync(dirname(baseline), { recursive: true }))
    const on = (server, flags) =>
      Array.isArray(server)
        ? fuzz({ simulator: true, fault: server, ...flags })
        : behind(server, flags)
    await on(before, { scenarios, baseline, update: true })
    writeFileSync(baseline, edit(readFileSync(baseline, 'utf8')))
    const { gate, cases } = await on(after, { scenarios, baseline })
    return { ...gate, cases }
  }
  const markup = caseWith('</parameter>')

  it('shows a new bug in a case that is known to fail', async () => {
    const known = ['changing-id']
    expect(JSON.stringify(await gate(known, [...known, 'cut-at-delimiter'], markup))).toMatch(
      /regressed.*<\/parameter>/,
    )
  })

  it.each([
    ['an empty reply', (answer) => Object.assign(answer, { content: '', calls: [] })],
    ['an ignored option', (answer) => Object.assign(answer, { content: 'Hi.', calls: [] })],
  ])('does not take %s that comes and goes for a fault of its case', async (_, spoil) => {
    const required = planFixed('chat', 42, true)
      .map((planned) => ({ ...planned, ...built(planned) }))
      .find(({ overruled, body }) => overruled && body.tool_choice === 'required')
    let sent = 0
    const stray = {
      reply(answer, { tool_choice: choice, max_tokens: budget }) {
        if (choice === 'required' && budget > 1 && [1, 3].includes(++sent)) spoil(answer)
      },
    }
    const { verdict } = await gate({}, stray, required.id)
    expect([verdict, sent > 2]).toEqual(['pass', true])
  })

  it('does not look into a known failure again', async () => {
    const known = ['changing-id', 'cut-at-delimiter']
    const { verdict, cases } = await gate(known, known, markup)
    expect([verdict, cases[0].totals.requests, controlsFor(cases)]).toEqual(['pass', 1, 1])
    expect(cases[0].finding).toContain('</parameter>')
  })

  it('does not let one string that is cut excuse all being wiped, in text too', {
    tags: 'slow',
  }, async () => {
    const editing = (change) => ({
      reply(answer) {
        answer.content = change(answer.content)
        for (const call of answer.calls) {
          const edit = (_, value) => (typeof value === 'string' ? change(value) : value)
          call.arguments = JSON.stringify(JSON.parse(call.arguments, edit))
        }
      },
    })
    const cut = {
      reply: (answer) =>
        answer.calls[0] && editing((text) => text.split('</parameter>')[0]).reply(answer),
    }
    const { verdict, cases } = await gate(
      cut,
      editing((text) => text && '-'),
      markup,
    )
    expect([verdict, cases[0].outcome]).toEqual(['regressed', 'fail'])
  })

  it.each([
    [
      'U+FFFD',
      (call) => ({ calls: [{ ...call, arguments: call.arguments.replace('"}', '\uFFFD"}') }] }),
    ],
    [
      'a leaked call',
      (call) => ({
        calls: [],
        content: `<tool_call>{"name":"save","arguments":${call.arguments}}</tool_call>`,
      }),
    ],
  ])('counts %s in a case that passed, though plain text is wrong too', async (_, spoil) => {
    const bug = {
      reply: (answer) =>
        Object.assign(
          answer,
          answer.calls[0] ? spoil(answer.calls[0]) : { content: `${answer.content}\uFFFD` },
        ),
    }
    const { verdict, cases } = await gate({}, bug, 'chat/replies-14')
    expect(verdict).toBe('regressed')
    expect(cases[0].message).toContain('Verdict: server. The same model got this right')
  })

  it('counts an optional feature that is now refused', async () => {
    const bug = { request: (body) => (body.top_k ? 400 : undefined) }
    expect((await gate({}, bug, caseWith('top_k'))).verdict).toBe('regressed')
  })

  it('lets a new revision settle an old "cannot tell", but not fail what passed', {
    tags: 'slow',
  }, async () => {
    const older = (text) => text.replace(/"revision": ?"\w+"/, '"revision":"older"')
    const [bug] = BUGS['think-tag']
    const scenarios = caseWith('see </think>')
    expect((await gate(DOUBLED_CALLS, bug, scenarios, older)).verdict).toBe('pass')
    expect((await gate(DOUBLED_CALLS, bug, scenarios)).verdict).toBe('regressed')
    expect((await gate({}, bug, scenarios, older)).verdict).toBe('regressed')
  })

  it('shows a new "cannot tell", and takes a model that now miscopies for no loss', {
    tags: 'slow',
  }, async () => {
    expect((await gate({}, DOUBLED_CALLS, 'chat/names-1')).verdict).toBe('regressed')
    expect(
      (await gate({}, MISCOPIERS['no-accents'], [caseWith('Straße'), 'chat/replies-1'])).verdict,
    ).toBe('pass')
  })
})

it('gives no score and no pass for canned prose', async () => {
  const canned = {
    reply: (answer, body) =>
      body.tool_choice || Object.assign(answer, { content: 'Happy to help!', calls: [] }),
  }
  const record = await behind(canned, {
    scenarios: 'chat/replies-4,chat/replies-18,chat/replies-19',
  })
  expect(outcomesOf(record)).toEqual(['pass', 'skipped', 'skipped'])
  expect([record.score, exitCodeOf(record)]).toEqual([null, 3])
})

describe('a refusal', () => {
  it.each(['fuzz', 'protocol'])('of the client, in mid-run, is an error in %s', async (suites) => {
    let served = 0
    const server = await proxy(await simulator({ contextSize: 8192 }), (request, response) => {
      if (!isCompletion(request) || ++served <= 3) return false
      json(response, { error: { message: 'Budget has been exceeded! Current cost: 9' } }, 400)
      return true
    })
    const scenarios =
      suites === 'fuzz'
        ? 'chat/values-1,chat/values-2,chat/histories-1'
        : 'chat/answer,chat/quotes,chat/overlong'
    const record = await run({ baseUrl: server.baseUrl, suites, scenarios, parallel: 1 })
    expect(outcomesOf(record)).toEqual(['pass', 'http-error', 'http-error'])
    expect(record.cases[2].message).toContain('Budget has been exceeded')
  })

  it('of an optional feature is a warning, and of a whole API a skip', async () => {
    const bug = { request: (body) => (body.top_k ? 400 : undefined) }
    const { cases } = await behind(bug, { scenarios: [caseWith('top_k'), 'messages/values-1'] })
    expect(cases).toMatchObject([
      { outcome: 'pass', warnings: ['not tested, since the server refuses it: "top_k"'] },
      { outcome: 'skipped', message: 'the server has no messages API (HTTP 404).' },
    ])
  })
})
