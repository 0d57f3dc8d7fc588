import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { launchServer } from '../../src/server/launch.ts'
import { shellCommand } from '../../src/text/shell.ts'
import { freePort } from '../live/llama-server.ts'
import { config, createProject } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { json, proxy, serve, simulator } from '../support/servers.ts'

/** A server that loads for a moment, and then says one word to everything. */
const SERVER = `
  const [mode, , port] = process.argv.slice(2)
  console.log('loading with', process.argv.slice(2).join(' '), process.env.HF_TOKEN ?? '')
  if (mode === 'broken') { console.error('CUDA out of memory'); process.exit(7) }
  let looks = 0
  require('node:http').createServer((request, response) => {
    if (++looks < 3) return response.writeHead(503).end('{"error":{"message":"Loading model"}}')
    if (request.url === '/v1/models') return response.end('{"data":[{"id":"' + process.pid + '"}]}')
    if (request.method === 'GET') return response.writeHead(404).end()
    if (mode === 'crash') { console.error('illegal memory access'); process.exit(9) }
    if (mode === 'slow-crash') {
      request.socket.destroy()
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300)
      process.exit(9)
    }
    if (mode === 'hang') return console.log('thinking')
    response.end('data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}\\n\\n')
  }).listen(port, '127.0.0.1')`

async function setUp(mode) {
  const project = createProject({ 'server.cjs': SERVER, 'prompts.jsonl': '{"prompt":"Hello"}' })
  const port = await freePort()
  const script = join(project.dir, 'server.cjs')
  const launch = shellCommand([process.execPath, script, mode, '--port', String(port)])
  const baseUrl = `http://127.0.0.1:${port}/v1`
  const dataset = join(project.dir, 'prompts.jsonl')
  const isUp = () => fetch(`${baseUrl}/models`).then(Boolean, () => false)
  return { project, isUp, flags: { launch, baseUrl, dataset, perfOnly: true, noWarmup: true } }
}

it('starts a server, waits for it, tests it and stops all that the command started', {
  tags: 'slow',
}, async () => {
  const { flags, isUp } = await setUp('fine')
  const record = await run({ ...flags, launch: `(${flags.launch}; true) | cat` })
  expect(outcomesOf(record)).toEqual(['pass'])
  expect(record.launch.loadTimeMs).toBeGreaterThan(0)
  expect(readFileSync(join(record.folder, 'server.log'), 'utf8')).toContain('loading with fine')
  expect(await isUp()).toBe(false)
})

it('refuses a port that is in use, and leaves its owner alone', async () => {
  const { flags } = await setUp('fine')
  const { baseUrl, requests } = await serve((_, response) => json(response, {}))
  const { setupFailure } = await run({ ...flags, baseUrl })
  expect(setupFailure).toMatchObject({
    cause: 'usage',
    message: expect.stringContaining('already listens'),
  })
  expect(requests).toEqual([])
  expect((await fetch(baseUrl)).ok).toBe(true)
})

it.each([
  ['broken', /ended before it was ready \(exit code 7\)[\s\S]*CUDA out of memory/],
  ['crash', /the server died \(exit code 9\)[\s\S]*illegal memory access/],
  ['slow-crash', /the server died \(exit code 9\)/],
])(
  'shows the end of the log of a server that dies (%s)',
  { tags: 'slow' },
  async (mode, message) => {
    const { cases, score } = await run((await setUp(mode)).flags)
    expect(cases).toMatchObject([{ outcome: 'error', message: expect.stringMatching(message) }])
    expect(score).toBeNull()
  },
)

it('restarts a server as a new process', { tags: 'slow' }, async () => {
  const { flags, project } = await setUp('fine')
  const launched = await launchServer({
    ...{ command: flags.launch, cwd: project.dir, env: process.env, server: flags },
    ...{ signal: AbortSignal.any([]), redact: String, onLine() {} },
  })
  onTestFinished(launched.stop)
  const identity = async () => (await fetch(`${flags.baseUrl}/models`)).text()
  const before = await identity()
  await launched.restart()
  expect(await identity()).not.toBe(before)
})

it('reads a recipe without running it', async () => {
  const project = createProject()
  project.write('r.yaml', `command: touch "${project.dir}/ran" --served-model-name simulated`)
  const { baseUrl } = await simulator()
  const record = await run({ baseUrl, recipe: join(project.dir, 'r.yaml'), scenarios: 'TC-01' })
  expect(record.launch).toMatchObject({
    command: expect.stringMatching(/^touch/),
    loadTimeMs: null,
  })
  expect(readdirSync(project.dir)).not.toContain('ran')
})

it('launches targets that share a port in turn, and keeps their secrets out of every file', {
  tags: 'slow',
}, async () => {
  const { project, flags } = await setUp('fine')
  const { launch, baseUrl: _, ...defaults } = flags
  project.write(
    'r.yaml',
    `env: { HF_TOKEN: secret-one }\ncommand: |\n  ${launch} --api-key secret-two`,
  )
  const targets = {
    a: { recipe: 'r.yaml', launch: 'recipe' },
    b: { launch: `HF_TOKEN=secret-three ${launch}` },
  }
  project.write('vitest.config.ts', config({ defaults, targets }))
  const { code, records, output } = await project.cli(['--json'])

  expect(code, output).toBe(0)
  expect(new Set(records.map(({ server }) => server.model)).size).toBe(2)
  const everything = output + project.saved()
  expect(everything).toContain('--api-key [redacted] [redacted]')
  expect(everything).not.toMatch(/secret-(one|two|three)/)
})

it.each(['SIGINT', 'SIGKILL'])('stops the server when tool-eval gets %s', async (signal) => {
  const { project, flags, isUp } = await setUp('hang')
  const args = ['--launch', flags.launch, '--perf-only']
  const { child, seen, done } = project.startCli(args)
  await expect.poll(() => seen.stdout, { timeout: 60_000 }).toContain('was ready')
  child.kill(signal)
  await done
  await expect.poll(isUp, { timeout: 20_000 }).toBe(false)
})

it('waits for a server that is still loading, but not for ever', async () => {
  let loading = 3
  const { baseUrl } = await proxy(await simulator(), (_, response) => {
    if (loading-- > 0) json(response, { error: { message: 'Loading model' } }, 503)
    return response.headersSent
  })
  expect(outcomesOf(await run({ baseUrl, wait: 60, scenarios: 'TC-01' }))).toEqual(['pass'])

  loading = Number.POSITIVE_INFINITY
  const { setupFailure } = await run({ baseUrl, wait: 0.05, scenarios: 'TC-01' })
  expect(setupFailure.message).toMatch(/not ready after .* \(HTTP 503\).*raise --wait/)
})

it("follows the port in the server's log when the command names none", {
  tags: 'slow',
}, async () => {
  const { flags, isUp } = await setUp('fine')
  const { port } = new URL(flags.baseUrl)
  const line = `srv  llama_server: listening on http://127.0.0.1:${port}`
  const launched = await launchServer({
    command: `echo ${line}; exec ${flags.launch.replace('--port', '-')}`,
    server: { baseUrl: `http://127.0.0.1:${await freePort()}/v1` },
    mayMove: true,
    signal: new AbortController().signal,
    redact: String,
    onLine() {},
  })
  await launched.stop()
  expect(launched.baseUrl).toBe(flags.baseUrl)

  // A container cannot be followed to a port that it does not publish.
  const launch = `echo ${line.replace(port, '9931')}; sleep 600; : docker run -p ${port}:8080`
  const { setupFailure } = await run({ ...flags, launch })
  expect(setupFailure.message).toMatch(/port 9931 in its container.*Add --port 8080/)
  expect(await isUp()).toBe(false)
})
