import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { createProject } from '../../support/project.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, serve } from '../../support/servers.ts'

const PAINT = {
  name: 'room.paint',
  description: 'Paints a room.',
  parameters: {
    type: 'dict',
    properties: {
      room: { type: 'string' },
      coats: { type: 'integer' },
      litres: { type: 'float' },
      walls: { type: 'tuple', items: { type: 'float' } },
      finish: { type: 'dict', properties: { sheen: { type: 'any' } } },
    },
    required: ['room'],
  },
}
const question = (id, content, rest = {}) =>
  JSON.stringify({ id, question: [[{ role: 'user', content }]], function: [PAINT], ...rest })
const answer = (id, ...calls) =>
  `{"id":"${id}","ground_truth":[${calls.map((args) => `{"room.paint":${args}}`)}]}`

const SIMPLE = 'BFCL_v4_simple_python.json'
const ANSWERS = `possible_answer/${SIMPLE}`
const FILES = {
  [SIMPLE]: question('simple_python_0', 'Paint the living room twice.'),
  [ANSWERS]: answer(
    'simple_python_0',
    '{"room":["living room"],"coats":[2],"litres":[5.0,""],"walls":[[3.0,4.5]],"finish":[{"sheen":["matt",""]},""]}',
  ),
  'BFCL_v4_live_parallel.json': question('live_parallel_0-0-0', 'Paint the hall and the café.'),
  'possible_answer/BFCL_v4_live_parallel.json': answer(
    'live_parallel_0-0-0',
    '{"room":["hall"]}',
    '{"room":["café"]}',
  ),
  'BFCL_v4_irrelevance.json': question('irrelevance_0', 'Who wrote Emma?'),
  'BFCL_v4_multi_turn_base.json': question('multi_turn_base_0', 'Go.', { involved_classes: [] }),
}

function bfcl(files, flags = {}, path = '.') {
  const { dir } = createProject(files, { bare: true })
  const server = flags.baseUrl ? {} : { simulator: true }
  return run({ suites: ['bfcl'], dataset: [join(dir, path)], ...server, ...flags })
}

async function verdictOn(scenario, calls, content = '') {
  const server = await serve((request, response) => {
    const tool_calls = calls.map((args, at) => ({
      id: `c${at}`,
      type: 'function',
      function: { name: 'room_paint', arguments: args },
    }))
    const reply = { choices: [{ message: { content, tool_calls }, finish_reason: 'stop' }] }
    json(response, isCompletion(request) ? reply : { data: [{ id: 'm' }] })
  })
  const record = await bfcl(FILES, { baseUrl: server.baseUrl, scenarios: [scenario] })
  return { ...record.cases[0], sent: server.requests.at(-1).body }
}

describe('the bfcl suite', () => {
  it.each(['shared', 'cold'])('passes a folder on the simulator, cache %s', async (cache) => {
    const record = await bfcl(FILES, { cache })
    expect(record.cases.map(({ id, category, outcome }) => [id, category, outcome])).toEqual([
      ['bfcl/irrelevance_0#1', 'irrelevance', 'pass'],
      ['bfcl/live_parallel_0-0-0#1', 'live_parallel', 'pass'],
      ['bfcl/simple_python_0#1', 'simple_python', 'pass'],
    ])
  })

  it('offers the functions as JSON Schema, under names without dots', async () => {
    const { sent } = await verdictOn('irrelevance_0', [], 'Jane Austen.')
    expect(sent.tools[0].function).toMatchObject({
      name: 'room_paint',
      parameters: {
        type: 'object',
        properties: {
          walls: { type: 'array', items: { type: 'number' } },
          finish: { type: 'object', properties: { sheen: { type: 'string' } } },
        },
      },
    })
  })

  const base = '"room":"Living-Room","walls":[3.0,4.5]'
  it.each([
    [`{${base},"coats":2,"litres":5,"finish":{"sheen":"Matt"}}`, null, /^$/],
    [`{${base},"coats":2.0}`, 'schema-violation', /coats = 2.0, of the type float/],
    [`{${base},"coats":"2"}`, 'schema-violation', /coats = "2"/],
    [`{${base},"coats":3}`, 'wrong-behaviour', /coats = 3. Accepted: 2/],
    [`{${base}}`, 'wrong-behaviour', /lacks the argument coats/],
    [`{${base},"coats":2,"constructor":1}`, 'schema-violation', /no parameter constructor/],
    [`{${base},"coats":2,"finish":{"tint":1}}`, 'wrong-behaviour', /finish/],
    ['{"room":"living room","coats":2,"walls":[3,4.5]}', 'schema-violation', /list of float/],
    ['{"coats":2}', 'schema-violation', /required argument room/],
    ['{"room":', 'malformed-arguments', /not one JSON object/],
  ])('grades %s as %s', async (args, cause, message) => {
    const result = await verdictOn('simple_python_0', [args])
    expect([result.cause, result.message]).toEqual([cause, expect.stringMatching(message)])
  })

  it('takes parallel calls in any order, each once', async () => {
    const [hall, cafe] = ['{"room":"hall"}', '{"room":"café"}']
    const outcomeOf = async (...calls) => (await verdictOn('live_parallel_0-0-0', calls)).outcome
    expect(await outcomeOf(cafe, hall)).toBe('pass')
    expect(await outcomeOf(hall, hall)).toBe('fail')
    expect(await outcomeOf(hall)).toBe('fail')
  })

  it.each([
    [['{"room":"hall"}'], '', 'wrong-behaviour'],
    [['{"room":'], '', 'malformed-arguments'],
    [[], '', 'empty-answer'],
    [[], '<tool_call>{"name":"room_paint","arguments":{}}</tool_call>', 'leaked-tool-call'],
  ])('does not take %j with %j for restraint', async (calls, content, cause) => {
    expect((await verdictOn('irrelevance_0', calls, content)).cause).toBe(cause)
  })

  it('skips a row that no answer can pass', async () => {
    const files = { ...FILES, [ANSWERS]: answer('simple_python_0', '{"coats":[2]}') }
    expect(outcomesOf(await bfcl(files, {}, SIMPLE))).toEqual(['skipped'])
  })

  it('reads files with another encoding and line ending as the same data', async () => {
    const resaved = Object.entries(FILES).map(([path, text]) => [
      path,
      Buffer.from(`\uFEFF${text}\r\n\r\n`, 'utf16le'),
    ])
    const [clean, other] = [await bfcl(FILES), await bfcl(Object.fromEntries(resaved))]
    expect(other.datasets).toEqual(clean.datasets)
    expect(other.score).toBe(100)
    const changed = await bfcl({ ...FILES, [ANSWERS]: FILES[ANSWERS].replace('[2]', '[3]') })
    expect(changed.datasets.bfcl.hash).not.toBe(clean.datasets.bfcl.hash)
  })

  const second = (line) => ({ [SIMPLE]: `${FILES[SIMPLE]}\n\n${line}` })
  it.each([
    [second('{"id":'), SIMPLE, /python.json:3: it is not JSON/],
    [second('{"id":"simple_python_1"}'), SIMPLE, /python.json:3: question/],
    [second(question('simple_python_1', 'Hi.')), SIMPLE, /json:3: .* has no answer for/],
    [second(FILES[SIMPLE]), SIMPLE, /json:3: the id simple_python_0 is at .*json:1 too/],
    [{ [ANSWERS]: '\n{"id":"a","ground_truth":[7]}' }, SIMPLE, /answer.*json:2: ground_truth.0/],
    [{ [ANSWERS]: FILES[ANSWERS].replace('.paint', '.wash') }, SIMPLE, /json:1: .* does not offer/],
    [{ 'mine.jsonl': FILES[SIMPLE] }, 'mine.jsonl', /Cannot read the accepted answers/],
    [{ 'a.json': question('simple_java_0', 'Hi.') }, 'a.json', /json:1: .*Python categories/],
    [{ [SIMPLE]: '' }, SIMPLE, /has no rows/],
    [{ 'docs/a.txt': '' }, 'docs', /holds no single-turn file/],
    [{}, 'BFCL_v4_multi_turn_base.json', /json:1: this is a multi-turn row/],
    [{}, ANSWERS, /this row is an answer/],
    [{}, 'absent.json', /Cannot read the dataset/],
  ])('refuses bad data before any request (%#)', async (files, path, message) => {
    const { baseUrl, requests } = await serve(() => {})
    await expect(bfcl({ ...FILES, ...files }, { baseUrl }, path)).rejects.toThrow(message)
    expect(requests).toEqual([])
  })

  it('says where the data is when it has none', async () => {
    await expect(run({ simulator: true, suites: ['bfcl'] })).rejects.toThrow(/--dataset.*bfcl-eval/)
  })
})
