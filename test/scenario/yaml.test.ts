import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { z } from 'zod'
import { grade } from '../../src/scenario/grade.ts'
import { holdConversation } from '../../src/scenario/hold-conversation.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'
import { fileSchema } from '../../src/scenario/yaml/file-schema.ts'
import { loadYamlScenarios } from '../../src/scenario/yaml/load-yaml.ts'
import { config, createProject, ROOT, start } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'

const AGENT = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/yaml.md'), 'utf8'))[1]

const SCHEMA = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { path: { $ref: '#/$defs/path' }, why: { type: 'string', minLength: 9 } },
  required: ['path', 'why'],
  $defs: { path: { type: 'string' } },
}
const MCP = { name: 'fs.read', description: 'Read.', inputSchema: SCHEMA }
const SHOW = `tools: ./tools.json
scenarios:
  - id: show
    user: Show me notes.txt
    results:
      fs.read: { text: walrus }
    expect:
      calls:
        - fs.read: { path: notes.txt }
      answer: [walrus]
`
const folderOf = (yaml, tools = JSON.stringify([MCP])) =>
  createProject({ 'a.yaml': yaml, 'tools.json': tools }, { bare: true }).dir
function load(...files) {
  const dir = folderOf(...files)
  return loadYamlScenarios(join(dir, 'a.yaml'), dir)
}

it('runs scenarios under pressure, also two that start alike', async () => {
  const twin = SHOW.slice(SHOW.indexOf('  - id'))
    .replace('show', 'twin')
    .replaceAll('walrus', 'seal')
  const include = [
    `${folderOf(SHOW + twin)}/a.yaml`,
    `${folderOf(AGENT.replace('id: show', 'id: s').replace('Show me', 'Print'))}/a.yaml`,
  ]
  const flags = {
    simulator: true,
    scenarios: 'show twin s tidy',
    contextSize: 16_384,
    contextPressure: 0.3,
  }
  expect(outcomesOf(await run({ ...flags, include }))).toEqual(['pass', 'pass', 'pass', 'pass'])
})

const utf16 = (text) => Buffer.from(`\ufeff\r\n${text.replaceAll('\n', '\r\n')}`, 'utf16le')
const reply = JSON.stringify({ jsonrpc: '2.0', id: 2, result: { tools: [MCP] } })
const flat = { name: MCP.name, description: MCP.description }

it.each([
  [
    "OpenAI's form",
    JSON.stringify([{ type: 'function', function: { ...flat, parameters: SCHEMA } }]),
  ],
  ["Anthropic's form", JSON.stringify({ tools: [{ ...flat, input_schema: SCHEMA }] })],
  ["an MCP server's reply in UTF-16", utf16(reply)],
  [
    'YAML with a merge key',
    `- <<: ${JSON.stringify(flat)}\n  parameters: ${JSON.stringify(SCHEMA)}`,
  ],
  ['its event stream', `event: message\ndata: ${reply}\n\n`],
  ['its stdout', `Server running\n{"jsonrpc":"2.0","id":1,"result":{}}\n${reply}\n`],
])('sends a schema from %s as it is written', (_, tools) => {
  const [{ scenario }] = load(utf16(SHOW), tools)
  expect(JSON.stringify(instantiate(scenario, 1).firstRequest.tools)).toBe(
    JSON.stringify([{ ...flat, parameters: SCHEMA }]),
  )
})

const call = (name, path) => ({ id: name, name, arguments: JSON.stringify({ path }) })
const [read, remove] = [call('read', 'todo.txt'), call('remove', './old.log')]

it.each([
  [[[read], 'old.log', [remove], 'Done'], /^pass/],
  [[[call('read', 'x'), read], 'old.log', [remove], 'Done'], /^pass/],
  [[[read], [remove], 'old.log', 'Done'], /it called remove, which is forbidden/],
  [['old.log', [read, remove], 'Done'], /did not call remove .* after the result of read/],
  [[[read], 'old.log', [call('remove', 'new.log')], 'Done'], /did not call remove with/],
  [[[read], 'Nothing.', [remove], 'old.log is gone'], /^fail.*old\.log/s],
])('grades the replies %j', async (replies, said) => {
  const instance = instantiate(load(AGENT)[1].scenario, 1)
  const left = [...replies]
  const trace = await holdConversation(instance.conversation, async (request) => {
    const next = left.shift()
    const own =
      typeof next === 'string' ? { content: next, calls: [] } : { content: '', calls: next }
    return { request, reply: { ...own, finishReason: 'stop', usage: {}, deviations: [] } }
  })
  const { outcome, message } = await grade(instance, trace)
  expect(`${outcome}: ${message}`).toMatch(said)
})

it.each([
  ['expect:', 'expects:', /a\.yaml:7: expects is no key here\. Did you mean expect\?/],
  ['- fs.read:', '- fs.reed:', /a\.yaml:9: there is no tool fs\.reed\. Did you mean fs\.read\?/],
  ['{ path:', '{ paht:', /a\.yaml:9: fs\.read has no argument paht\. Did you mean path\?/],
  ['path: notes.txt', 'path: 007', /a\.yaml:9: .*must be of type string.*put text in quotes/],
  ['path: notes.txt', 'path: { $matches: "(" }', /a\.yaml:9: Invalid regular expression/],
  ['    user: Show me notes.txt\n', '', /a\.yaml:3: .*needs either user or turns/],
  ['  - id: show\n    user', '  - user', /a\.yaml:3: id is missing/],
  ['Show me', 'Say: show', /a\.yaml:4: this is not YAML.*put quotes/],
  ['./tools.json', './tool.json', /a\.yaml:1: .*tool\.json/],
  [/ {4}expect:.*/s, '', /a\.yaml:3: .*expects nothing/],
])('gives the line and the fix when %s is written %j', (right, wrong, message) => {
  expect(() => load(SHOW.replace(right, wrong))).toThrow(message)
})

it("keeps the editors' schema equal to the reader's (rewrite it with -u)", async () => {
  const schema = z.toJSONSchema(fileSchema, { target: 'draft-7', io: 'input', reused: 'ref' })
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(
    '../../scenario.schema.json',
  )
})

it("reruns a saved file's cases, and no others, in watch mode", { tags: 'slow' }, async () => {
  const own = (id) => `import { defineScenario } from 'vitest-tool-eval'
    export default defineScenario({ id: '${id}', title: 't', category: 'agent', tools: () => [], user: () => 'Hi', check() {} })`
  const target = { simulator: true, include: ['*.yaml', 'own.ts'], categories: 'agent', json: true }
  const project = createProject({
    'agent.yaml': SHOW,
    'other.yaml': 'name: no scenario file',
    'own.ts': own('first'),
    'tools.json': JSON.stringify([MCP]),
    'vitest.config.ts': config({ targets: { gpu: target } }),
  })
  const args = [join(ROOT, 'node_modules/vitest/vitest.mjs'), '--watch', '--project', 'gpu']
  const { seen } = start(process.execPath, args, { cwd: project.dir })
  const runs = () =>
    (seen.stdout.match(/\{"formatVersion.*\n/g) ?? []).map((line) =>
      JSON.parse(line).cases.map(({ scenario }) => scenario),
    )
  const ran = (...expected) =>
    vi.waitFor(() => expect(runs()).toEqual(expected), { timeout: 60_000 })
  await ran(['show', 'first'])
  project.write('own.ts', own('second'))
  await ran(['show', 'first'], ['second'])
  project.write('tools.json', JSON.stringify({ tools: [MCP] }))
  await ran(['show', 'first'], ['second'], ['show'])
})

it('warns of text that a # cuts short, and not of a comment', () => {
  const yaml = SHOW.replace('Show me notes.txt', 'close issue #42')
    .replace('id: show', 'id: show # the first')
    .replace('text: walrus }', 'text: "walrus #1" } #quoted')
    .replace('    expect:', '      other:\n        channel: #general\n    expect:')
  const tools = `- name: other\n  description: Posts to #ops\n- ${JSON.stringify(MCP)}`
  const dir = folderOf(yaml, tools)
  const warnings = []
  loadYamlScenarios(join(dir, 'a.yaml'), dir, (warning) => warnings.push(warning))
  expect(warnings.map((warning) => warning.split(' for a comment')[0])).toEqual([
    'a.yaml:4: YAML takes "#42"',
    'a.yaml:8: YAML takes "#general"',
    'tools.json:2: YAML takes "#ops"',
  ])
})
