import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { TASKS } from '../../suites/coding/catalogue.ts'
import { ask, call, jsonLines } from '../support/agent-log.ts'
import { changingServer, forward, refuse, say } from '../support/changing-server.ts'
import { createProject, ROOT } from '../support/project.ts'
import { run, runIn } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

// TEST_GATE_RUNS=300 searches far longer than `npm test` can afford to.
const numRuns = Number(process.env.TEST_GATE_RUNS ?? 8)

const RULER = ['niah_single_1:1024:1', 'vt:1024:1']
const SUITES = {
  'tool-calls': { scenarios: ['TC-01', 'TC-10'] },
  protocol: { suites: ['protocol'], api: 'chat', scenarios: ['chat/answer', 'chat/quotes'] },
  stability: { suites: ['stability'], scenarios: ['canary-0', 'soak-2', 'canary-2'] },
  docvqa: { suites: ['docvqa'], limit: 3 },
  'tool-calls and ruler': {
    suites: ['tool-calls', 'ruler'],
    lengths: '1k',
    scenarios: ['TC-10', ...RULER],
  },
}
const MODES = {
  plain: () => ({}),
  'min-score': () => ({ minScore: 100 }),
  baseline: (baseline) => ({ baseline }),
  both: (baseline) => ({ baseline, minScore: 50 }),
  update: (baseline) => ({ baseline: `${baseline}.new`, update: true, trials: 2 }),
}
const BREAKAGES = {
  empty: say(''),
  flood: say('!'.repeat(400)),
  parser: refuse(500, 'Failed to parse tool call arguments as JSON'),
  canned: say('I am sorry, I cannot help with that.'),
}
const OUTAGES = {
  500: refuse(500, 'Internal Server Error'),
  502: refuse(502, 'upstream connection closed: Unterminated string in JSON'),
  401: refuse(401, 'token does not match the expected JWT format'),
  404: refuse(404, 'no route'),
  budget: refuse(400, 'Budget has been exceeded'),
  reset: (_, response) => response.destroy(),
  html: (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Log in'),
}
const FAULTS = { ...BREAKAGES, ...OUTAGES }

describe.each(Object.entries(SUITES))('%s', (name, selection) => {
  it('never exits 0 on a broken server, nor 1 on an outage, whenever either starts', {
    timeout: 60_000 + 2000 * numRuns,
  }, async () => {
    const server = await changingServer()
    const baseline = join(createProject({}, { bare: true }).dir, 'baseline.json')
    const flags = { ...selection, baseUrl: server.baseUrl, noWarmup: true, strict: true }
    expect(exitCodeOf(await run({ ...flags, baseline, update: true, trials: 2 }))).toBe(0)
    server.after(Number.POSITIVE_INFINITY)
    expect(exitCodeOf(await run({ ...flags, baseline, minScore: 100 }))).toBe(0)

    const runs = fc.record({
      mode: fc.constantFrom(...Object.keys(MODES)),
      fault: fc.constantFrom(...Object.keys(FAULTS)),
      moment: fc.nat(server.completions() - 1),
    })
    const holds = fc.asyncProperty(runs, async ({ mode, fault, moment }) => {
      // Recording takes the server as it is, and a sampled suite may always miss a few answers.
      fc.pre(fault in OUTAGES || mode !== 'update')
      const isSampled = /ruler|docvqa/.test(name)
      fc.pre(fault !== 'canned' || moment === 0 || !isSampled || !('baseline' in MODES[mode]('')))
      server.after(moment, FAULTS[fault])
      const code = exitCodeOf(await run({ ...flags, ...MODES[mode](baseline) }))
      expect(fault in OUTAGES ? [3] : [1, 3]).toContain(code)
    })
    await fc.assert(holds, { seed: name.length, numRuns, endOnFailure: true })
  })
})

const FILES = {
  'sums.jsonl': jsonLines(
    Array.from({ length: 12 }, (_, at) => ({ question: `${at} + ${18 - at}?`, answer: '#### 18' })),
  ),
  'choices.jsonl': jsonLines(
    Array.from({ length: 12 }, (_, at) => ({
      question: `${at} + 1?`,
      choices: [...'wxyz'],
      answer: 1,
    })),
  ),
  'BFCL_v4_irrelevance.json': jsonLines(
    Array.from({ length: 12 }, (_, at) => ({
      ...{ id: `irrelevance_${at}`, question: [[{ role: 'user', content: `${at} + 1?` }]] },
      function: [
        { name: 'read', description: 'Reads.', parameters: { type: 'dict', properties: {} } },
      ],
    })),
  ),
  'rules.jsonl': jsonLines(
    Array.from({ length: 12 }, (_, key) => ({
      ...{ key, prompt: `Say ${key}, with no comma.`, kwargs: [{}] },
      instruction_id_list: ['punctuation:no_comma'],
    })),
  ),
  ...Object.fromEntries([...'abcd'].map((task) => [`tasks/${task}/task.toml`, task])),
  // It asks the server once for each task, as Harbor's agent would many times.
  'bin/harbor': `#!${process.execPath}
    const fs = require('node:fs'), option = (flag) => process.argv[process.argv.indexOf(flag) + 1]
    const base = process.argv.find((word) => word.startsWith('api_base='))?.slice(9)
    if (base) fetch(base + '/chat/completions', { method: 'POST', body: '{}' }).then(async (reply) => {
      const folder = option('-o') + '/' + option('--job-name') + '/trial'
      fs.mkdirSync(folder, { recursive: true })
      fs.writeFileSync(folder + '/result.json', JSON.stringify({
        task_name: option('-p').at(-1),
        verifier_result: { rewards: { reward: Number((await reply.text()).includes('#### 18')) } },
        exception_info: reply.ok ? null : { exception_type: 'APIConnectionError' },
      }))
    })`,
  'log.jsonl': jsonLines([ask('walrus'), ask('seal')]),
  'own.mjs': `import { defineSuite } from ${JSON.stringify(join(ROOT, 'src/index.ts'))}
    async function run({ send }) {
      const reply = await send({ messages: [{ role: 'user', content: '9 + 9?' }] })
      return JSON.stringify(reply).includes('#### 18') ? { outcome: 'pass' } : { outcome: 'fail', message: 'no' }
    }
    export default defineSuite({ name: 'earned', plan: () => ['a', 'b'].map((scenario) => ({ scenario, run })) })`,
}
const eighteen = say('#### 18')
const reading = (_, response) => {
  const message = { role: 'assistant', tool_calls: [call('read', { path: 'a' })] }
  json(response, { choices: [{ message, finish_reason: 'tool_calls' }] })
}

// `late` is how many requests before the end the fault starts. `sound` stands in for the simulator.
it.each([
  { suite: 'fuzz', flags: () => ({ scenarios: ['chat/histories-1'] }), late: 1, faults: [500] },
  { suite: 'fuzz', flags: () => ({ scenarios: ['chat/values-1'] }), faults: ['empty', 'flood'] },
  { suite: 'drift', flags: () => ({ scenarios: ['decode'] }), late: 4, faults: ['flood', 500] },
  { suite: 'coding', flags: () => ({ scenarios: [TASKS[0].id] }), faults: ['canned', 'budget'] },
  {
    suite: 'gsm8k',
    flags: (dir) => ({ dataset: join(dir, 'sums.jsonl'), parallel: 1 }),
    sound: eighteen,
    late: 3,
    faults: ['canned', 502],
  },
  {
    suite: 'mmlu',
    flags: (dir) => ({ dataset: join(dir, 'choices.jsonl') }),
    sound: say('Answer: B'),
    faults: ['canned', 'html'],
  },
  {
    suite: 'ifeval',
    flags: (dir) => ({ dataset: join(dir, 'rules.jsonl') }),
    sound: eighteen,
    faults: ['canned', 404],
  },
  {
    suite: 'bfcl',
    flags: (dir) => ({ dataset: join(dir, 'BFCL_v4_irrelevance.json') }),
    sound: eighteen,
    faults: ['flood', 401],
  },
  { suite: 'mrcr', flags: () => ({ lengths: '4k', samples: 4 }), faults: ['empty', 500] },
  { suite: 'agents', flags: () => ({ scenarios: ['pi/loop'] }), faults: ['flood', 502] },
  { suite: 'agents', flags: () => ({ scenarios: ['burst'] }), faults: ['flood', 'reset'] },
  { suite: 'serving', flags: () => ({ pp: 64, tg: 8 }), faults: ['flood', 500] },
  {
    suite: 'terminal-bench',
    flags(dir) {
      chmodSync(join(dir, 'bin/harbor'), 0o755)
      vi.stubEnv('PATH', join(dir, 'bin'))
      onTestFinished(() => void vi.unstubAllEnvs())
      return { harborTasks: join(dir, 'tasks'), harborArgs: '--env podman' }
    },
    sound: eighteen,
    faults: ['canned', 502],
  },
  {
    suite: 'replay',
    flags: (dir) => ({ replay: [join(dir, 'log.jsonl')] }),
    sound: reading,
    late: 1,
    faults: ['empty', 'budget'],
  },
  {
    suite: 'earned',
    flags: (dir) => ({ include: join(dir, 'own.mjs') }),
    sound: eighteen,
    late: 1,
    faults: ['canned', 401],
  },
])(
  'holds $suite to the same under $faults',
  { tags: 'slow' },
  async ({ suite, flags, sound, late, faults }) => {
    const { dir } = createProject(FILES, { bare: true })
    let [seen, moment, fault] = [0, Number.POSITIVE_INFINITY, undefined]
    const { baseUrl } = await proxy(await simulator(), async (request, response) => {
      const answer = isCompletion(request) && (seen++ < moment ? sound : FAULTS[fault])
      if (answer) await answer(request, response)
      return Boolean(answer)
    })
    const plain = { ...flags(dir), suites: [suite], baseUrl, noWarmup: true }
    const gated = { ...plain, baseline: join(dir, 'baseline.json') }
    expect(exitCodeOf(await run({ ...gated, update: true, trials: 2 }))).toBe(0)
    for (const mode of [plain, gated]) {
      ;[seen, moment] = [0, Number.POSITIVE_INFINITY]
      expect(exitCodeOf(await run(mode))).toBe(0)
      moment = late ? seen - late : 0
      for (fault of faults) {
        seen = 0
        expect(fault in OUTAGES ? [3] : [1, 3], `${fault}`).toContain(exitCodeOf(await run(mode)))
      }
    }
  },
)

it('exits 3 when the server dies, and on a resume 1 only if the same request kills it again', {
  tags: 'slow',
  timeout: 60_000 + 10_000 * numRuns,
}, async () => {
  const runs = fc.record({
    suite: fc.constantFrom(...Object.keys(SUITES)),
    mode: fc.constantFrom('plain', 'min-score', 'baseline'),
    death: fc.constantFrom('500', '502', 'reset'),
    share: fc.double({ min: 0, max: 0.99, noNaN: true }),
    diesAgain: fc.boolean(),
  })
  const holds = fc.asyncProperty(runs, async ({ suite, mode, death, share, diesAgain }) => {
    const server = await changingServer()
    const { dir } = createProject({}, { bare: true })
    const plain = { ...SUITES[suite], baseUrl: server.baseUrl, noWarmup: true }
    const flags = { ...plain, ...MODES[mode]('b.json') }
    await runIn(dir, mode === 'baseline' ? { ...flags, update: true, trials: 1 } : flags)
    // A recording sends more than a gate does, so only its first requests are sure to come again.
    const sure = mode === 'baseline' ? 2 : server.completions()
    const killers = []
    server.after(Math.floor(share * sure), (request, response) => {
      killers.push(request.body)
      FAULTS[death](request, response)
    })
    expect(exitCodeOf(await runIn(dir, flags))).toBe(3)

    let isDead = false
    server.after(0, (request, response) => {
      isDead ||= diesAgain && isDeepStrictEqual(request.body, killers[0])
      return (isDead ? FAULTS[death] : forward(server.sound))(request, response)
    })
    expect(exitCodeOf(await runIn(dir, { ...flags, resume: true }))).toBe(diesAgain ? 1 : 0)
  })
  await fc.assert(holds, { seed: 1, numRuns: Math.ceil(numRuns / 2), endOnFailure: true })
})
