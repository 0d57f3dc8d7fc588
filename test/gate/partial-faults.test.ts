import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { createRandom } from '../../src/random.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { SUITE_NAMES } from '../../suites/index.ts'
import { mrcrRow } from '../suites/graded/support.ts'
import { ask, call, jsonLines } from '../support/agent-log.ts'
import { refuse, say } from '../support/changing-server.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

// earned.test.ts breaks a server for good. Here a fault strikes only a share of the requests, at the
// default width. TEST_GATE_RUNS=50 searches far longer than `npm test` can afford to.
const numRuns = Number(process.env.TEST_GATE_RUNS ?? 2)

const rows = (row) => jsonLines(Array.from({ length: 4 }, (_, at) => row(at)))
const weather = { name: 'read', description: '', parameters: { type: 'dict', properties: {} } }
const FILES = {
  'gsm8k.jsonl': rows((at) => ({ question: `${at} + ${18 - at}?`, answer: '#### 18' })),
  'mmlu.jsonl': rows((at) => ({
    question: `${at}?`,
    subject: 'sums',
    choices: [...'wxyz'],
    answer: 0,
  })),
  'ifeval.jsonl': rows((key) => ({
    ...{ key, prompt: `Say ${key} with no comma.` },
    ...{ instruction_id_list: ['punctuation:no_comma'], kwargs: [{}] },
  })),
  'bfcl.jsonl': rows((at) => ({
    ...{ id: `irrelevance_${at}`, function: [weather] },
    question: [[{ role: 'user', content: `Hello ${at}` }]],
  })),
  'mrcr.jsonl': jsonLines([mrcrRow('abcd')]),
  'log.jsonl': jsonLines([ask('walrus'), ask('seal')]),
}
const reading = (_, response) => {
  const message = { role: 'assistant', tool_calls: [call('read', { path: 'a' })] }
  json(response, { choices: [{ message, finish_reason: 'tool_calls' }] })
}

/** `sound` stands in for the simulator. */
const SUITES = {
  'tool-calls': { scenarios: ['TC-01', 'TC-10'] },
  protocol: { api: 'chat', scenarios: ['chat/answer', 'chat/quotes'] },
  fuzz: { api: 'chat', scenarios: ['chat/values-1'] },
  coding: { scenarios: ['edit-tabs'] },
  stability: { scenarios: ['canary-0', 'soak-2', 'canary-2'] },
  drift: { scenarios: ['decode'] },
  agents: { scenarios: ['pi/loop', 'sampling'] },
  replay: { log: 'log.jsonl', sound: reading },
  ruler: { lengths: '1k', limit: 3 },
  mrcr: { data: 'mrcr.jsonl', sound: say('Xy7abcd') },
  docvqa: { limit: 3 },
  gsm8k: { data: 'gsm8k.jsonl', sound: say('#### 18') },
  mmlu: { data: 'mmlu.jsonl', sound: say('The answer is (A).') },
  ifeval: { data: 'ifeval.jsonl', sound: say('Here it is.') },
  bfcl: { data: 'bfcl.jsonl', sound: say('Hello.') },
}

it('covers every suite that grades replies', () => {
  // One only times replies, and the other's requests are sent by Harbor.
  const others = ['serving', 'terminal-bench']
  expect([...Object.keys(SUITES), ...others].sort()).toEqual([...SUITE_NAMES].sort())
})

const FAULTS = {
  flood: say('!'.repeat(400)),
  gateway: refuse(502, 'upstream connection closed'),
  reset: (_, response) => response.destroy(),
}

it.each(Object.entries(SUITES))(
  '%s never exits 1 on a flaky line, and never loses a broken reply',
  { timeout: 60_000 + 5000 * numRuns },
  async (suite, { sound, data, log, ...selection }) => {
    const { dir } = createProject(FILES, { bare: true })
    let strike = () => undefined
    const { baseUrl } = await proxy(
      await simulator({ contextSize: 16_384 }),
      async (request, response) => {
        const answer = isCompletion(request) && (strike(request) ?? sound)
        if (answer) await answer(request, response)
        return Boolean(answer)
      },
    )
    const files = { dataset: data && join(dir, data), replay: log && [join(dir, log)] }
    const plain = { ...selection, ...files, suites: [suite], baseUrl, noWarmup: true }
    const gated = { ...plain, baseline: join(dir, 'baseline.json') }
    expect(exitCodeOf(await run({ ...gated, update: true, trials: 2 }))).toBe(0)

    const runs = fc.record({
      flags: fc.constantFrom(plain, gated),
      fault: fc.constantFrom(...Object.keys(FAULTS)),
      rate: fc.constantFrom(0.3, 0.5, 0.8),
      seed: fc.nat(),
    })
    const holds = fc.asyncProperty(runs, async ({ flags, fault, rate, seed }) => {
      const random = createRandom(seed)
      let struck = 0
      // A request for one token only counts or times a prompt.
      strike = ({ body }) =>
        body.max_tokens !== 1 && random.float() < rate && ++struck ? FAULTS[fault] : undefined
      const record = await run(flags)
      if (fault !== 'flood') return void expect([0, 3]).toContain(exitCodeOf(record))
      if (struck === 0 || exitCodeOf(record) !== 0) return
      // So few replies may prove nothing. Then the record holds them, and a gate says what it could miss.
      expect(Object.keys(record.evidence.replies).join()).toContain('degenerate-output')
      if (record.gate) expect(record.gate.reasons.join()).toContain('too few replies')
    })
    await fc.assert(holds, { seed: suite.length, numRuns, endOnFailure: true })
  },
)
