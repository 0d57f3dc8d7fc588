// Checks the terminal-bench suite against the real Harbor: its options, its agent's requests, its
// checksums and its result files. Only the sandbox and the model are stand-ins.
// Run `npm run build`, then `npx tsx test/bench/harbor.ts`. TEST_HARBOR_BIN names an installed one.
import assert from 'node:assert/strict'
import { execFile, execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { globSync } from 'tinyglobby'
import { condaBin } from '../live/provision.ts'
import { TOOL_EVAL } from './measure.ts'

const KEY = 'sk-harbor-check-1234'
const bin = process.env.TEST_HARBOR_BIN ?? condaBin('harbor', 'python=3.12', 'pip')
if (!existsSync(join(bin, 'harbor'))) execFileSync(join(bin, 'pip'), ['install', '-q', 'harbor'])

const cwd = mkdtempSync(join(tmpdir(), 'tool-eval-harbor-'))
for (const task of ['solved', 'failed', 'slow', 'slow-solved']) {
  const slow = task.startsWith('slow')
  const files = {
    'task.toml': `version = "1.0"\n[agent]\ntimeout_sec = ${slow ? 2 : 120}\n`,
    'instruction.md': slow ? 'Take your time.' : 'Say hello.',
    'environment/Dockerfile': 'FROM scratch\n',
    'tests/test.sh': '#!/bin/sh\n',
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, 'tasks', task, name)), { recursive: true })
    writeFileSync(join(cwd, 'tasks', task, name), text)
  }
}

const seen = []
const server = createServer(async (request, response) => {
  const reply = (body, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  if (request.url === '/v1/models') return reply({ data: [{ id: 'org/m', max_model_len: 32768 }] })
  if (request.url !== '/v1/chat/completions') return reply({}, 404)
  const body = await json(request)
  seen.push({ ...body, authorization: request.headers.authorization })
  if (JSON.stringify(body.messages).includes('Take your time.')) await sleep(4000)
  const content = JSON.stringify({ analysis: '', plan: '', commands: [], task_complete: true })
  return reply({
    ...{ id: '1', model: 'org/m', object: 'chat.completion', created: 1 },
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  })
})
await once(server.listen(0, '127.0.0.1'), 'listening')

async function toolEval(...args) {
  const env = {
    ...process.env,
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    PYTHONPATH: dirname(fileURLToPath(import.meta.url)),
    PYTHONDONTWRITEBYTECODE: '1',
  }
  const words = [TOOL_EVAL[1], '--suites', 'terminal-bench', '--json', ...args]
  const [stdout, stderr] = await new Promise((done) =>
    execFile(TOOL_EVAL[0], words, { cwd, env }, (_, ...output) => done(output)),
  )
  console.log(stderr)
  return JSON.parse(stdout)
}
const outcomes = ({ cases }) => cases.map((c) => `${c.scenario} ${c.cause ?? c.outcome}`)
const baseUrl = `http://127.0.0.1:${server.address().port}/v1`

try {
  const live = await toolEval(
    ...['--base-url', baseUrl, '--api-key', KEY, '--no-warmup', '--harbor-tasks', 'tasks'],
    ...['--harbor-args', '--env harbor_sandbox:Sandbox', '--top-p', '0.9'],
    ...['--extra-body', '{"reasoning_effort":"low"}', '--harbor-timeout-multiplier', '1'],
  )
  const expected = ['failed wrong-behaviour', 'slow timeout', 'slow-solved pass', 'solved pass']
  assert.deepEqual(outcomes(live), expected)
  const { model, temperature, top_p, seed, reasoning_effort, max_tokens, authorization } = seen[0]
  assert.deepEqual(
    [model, temperature, top_p, seed, reasoning_effort, max_tokens, authorization],
    ['org/m', 0, 0.9, 42, 'low', 8192, `Bearer ${KEY}`],
  )
  for (const path of globSync('.tool-eval/**', { cwd, dot: true, absolute: true })) {
    assert.ok(!readFileSync(path, 'utf8').includes(KEY), `${path} holds the key`)
  }

  const jobs = globSync('.tool-eval/*/attachments/*/result.json', { cwd, dot: true })
  const read = await toolEval('--base-url', baseUrl, '--dataset', ...jobs)
  assert.deepEqual(outcomes(read), expected)
  assert.equal(read.server.model, 'org/m')
  assert.equal(read.datasets['terminal-bench'].hash, live.datasets['terminal-bench'].hash)
  console.log(`Agrees with Harbor ${execFileSync(join(bin, 'harbor'), ['--version'])}`)
  rmSync(cwd, { recursive: true })
} finally {
  server.close()
  server.closeAllConnections()
}
