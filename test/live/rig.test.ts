import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { FAMILIES } from '../rig/families.ts'
import { startPerfectModel } from '../rig/perfect-model.ts'
import { startRig } from '../rig/start.ts'
import { run } from '../support/run.ts'

const each = (ids, cause) => Object.fromEntries(ids.map((id) => [id, cause]))
const onEachApi = (probe, cause) =>
  each(
    ['chat', 'messages', 'responses'].map((api) => `${api}/${probe}`),
    cause,
  )

const JSON_ANSWERS = ['TC-22', 'TC-64', 'TC-65', 'TC-67', 'TC-68', 'TC-69', 'TC-83']
const MARKUP_IN_THOUGHT = { protocol: { 'chat/reasoning': 'protocol-violation' } }

/** All that a perfect model does not pass. docs/servers.md says why each is the server's fault. */
const FAULTS = {
  'vllm qwen3.6': MARKUP_IN_THOUGHT,
  'vllm qwen3': { protocol: onEachApi('reasoning', 'wrong-behaviour') },
  'vllm gemma4': { protocol: onEachApi('any-of', 'schema-violation') },
  'vllm glm': MARKUP_IN_THOUGHT,
  'vllm llama3.1': {
    scenarios: { ...each(JSON_ANSWERS, 'empty-answer'), 'TC-66': 'schema-violation' },
    protocol: onEachApi('structured-output', 'empty-answer'),
  },
  'sglang qwen3.6': MARKUP_IN_THOUGHT,
  'sglang qwen3': MARKUP_IN_THOUGHT,
  'sglang glm': MARKUP_IN_THOUGHT,
  'sglang llama3.1': { scenarios: each([...JSON_ANSWERS, 'TC-66'], 'empty-answer') },
}

const SET_UPS = ['vllm', 'sglang'].flatMap((engine) =>
  Object.keys(FAMILIES).map((family) => [engine, family]),
)

function expectOnly(faults, cases) {
  const others = cases.filter(({ outcome }) => outcome !== 'pass')
  const found = others.map(({ scenario, outcome, cause }) => [scenario, cause ?? outcome])
  const why = others.map(({ scenario, message }) => `${scenario}: ${message}`).join('\n')
  expect(Object.fromEntries(found), why).toEqual(faults)
}

describe.each(SET_UPS)('%s with a perfect %s', (engine, family) => {
  const { scenarios = {}, protocol = {} } = FAULTS[`${engine} ${family}`] ?? {}
  let model
  let rig

  beforeAll(async () => {
    model = await startPerfectModel(family)
    rig = await startRig(model, { engine, family })
  })
  afterAll(() => Promise.all([rig?.stop(), model?.close()]))

  it('passes all 104 scenarios', async () => {
    const record = await run({ baseUrl: rig.baseUrl, hardmode: true })
    expect(record.server.engine).toBe(engine)
    expect(record.cases).toHaveLength(104)
    expectOnly(scenarios, record.cases)
  })

  it('passes the protocol suite', async () => {
    // Gemma thinks only when it is asked to, so it meets the scenarios without and the probes with.
    const extraBody = { chat_template_kwargs: { enable_thinking: true } }
    const api = engine === 'sglang' ? 'chat' : undefined
    const { cases } = await run({ baseUrl: rig.baseUrl, suites: 'protocol', api, extraBody })
    const thinks = 'reasoningParser' in FAMILIES[family]
    const tried = cases
      .filter(({ scenario }) => thinks || !scenario.includes('/reasoning'))
      // SGLang checks the window in the part that the rig replaces.
      .filter(({ scenario }) => engine === 'vllm' || scenario !== 'chat/overlong')
    expect(tried.length).toBeGreaterThan(api ? 20 : 70)
    expectOnly(protocol, tried)
  })
})
