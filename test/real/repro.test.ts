import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { writeRepro } from '../../src/repro/write-repro.ts'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { simulator } from '../support/servers.ts'

const startGranite = (...args) =>
  startLlamaServer({ model: modelFile('granite'), template: null, args: ['-t', '1', ...args] })

let llama
beforeAll(async () => {
  llama = await startGranite()
})
afterAll(() => llama?.stop())

/** Runs a case on one server, and gives the exit codes of each of its scripts there and on another. */
async function exitCodes(flags, bad, sound) {
  const record = await run({ baseUrl: bad.baseUrl, maxTokens: 64, parallel: 1, ...flags })
  const { dir, shell } = createProject({}, { bare: true })
  const result = record.cases.find(({ outcome }) => outcome === 'fail' || outcome === 'error')
  expect(result, JSON.stringify(record.cases)).toBeDefined()
  const codes = []
  for (const { folder } of writeRepro({ ...record, record }, result, join(dir, 'out'))) {
    const there = await shell(`sh '${folder}/repro.sh' ${bad.baseUrl}`)
    const elsewhere = await shell(`sh '${folder}/repro.sh' ${sound.baseUrl}`, {
      MODEL: 'simulated',
    })
    console.log(there.output, elsewhere.output)
    codes.push(`${there.code} ${elsewhere.code}`)
  }
  return [...new Set(codes)]
}

const TAKES_ANYTHING = { name: 'save', parameters: { type: 'object', properties: { value: true } } }

// No build of llama.cpp that we can install is free of these, so the simulator is the sound server.
it.each([
  ['a named tool_choice is ignored', 'chat/choice-named'],
  ['the response format is ignored on Messages', 'messages/structured-output'],
  ['the model gives up a long task', 'responses/max-tokens'],
  ['Responses calls a cut reply completed', 'responses/max-tokens', { max_output_tokens: 16 }],
  [
    'the schema true is refused',
    'chat/answer',
    { tools: [{ type: 'function', function: TAKES_ANYTHING }] },
  ],
])('tells that %s', async (_, probe, extraBody = undefined) => {
  const flags = { cases: `protocol/${probe}`, extraBody, noWarmup: true }
  expect(await exitCodes(flags, llama, await simulator())).toEqual(['1 0'])
})

it.each([
  ['logprobs are refused beside tools in a stream', 'fuzz/chat/options-9'],
  ['empty arguments in the history break the parser', 'fuzz/chat/histories-2'],
  ["OpenClaw's pattern is refused", 'agents/openclaw/loop'],
])('tells, from a request that was shrunk, that %s', async (_, cases) => {
  expect(await exitCodes({ cases, noWarmup: true }, llama, await simulator())).toEqual(['1 0'])
})

it.each([
  ['leaks its calls', ['--skip-chat-parsing'], { cases: 'protocol/chat/booleans' }],
  ['refuses tools', ['--no-jinja'], { cases: 'protocol/chat/booleans' }],
])('tells a llama-server that %s from one that does not', async (_, args, flags) => {
  const bad = await startGranite(...args)
  onTestFinished(bad.stop)
  expect(await exitCodes(flags, bad, llama)).toEqual(['1 0'])
})
