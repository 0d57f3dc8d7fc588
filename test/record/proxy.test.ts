import { once } from 'node:events'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { request as plainRequest } from 'node:http'
import { gzipSync } from 'node:zlib'
import { request, upgrade } from 'undici'
import { expect, it, onTestFinished, vi } from 'vitest'
import { startProxy } from '../../src/record/proxy.ts'
import { recordCall } from '../../src/record/record-call.ts'
import { prepareRecording } from '../../src/record/recording-file.ts'
import { ask, call, decidingServer, logFile, tool } from '../support/agent-log.ts'
import { CLI, start } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { json, serve, simulator } from '../support/servers.ts'

const post = (url, body, options = {}) =>
  request(url, { method: 'POST', body: JSON.stringify(body), ...options })
const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`
const rowsOf = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

/** A proxy before a server. `report` waits for the one call that a test makes. */
async function recording(baseUrl, path = logFile('')) {
  const reports = []
  const onCall = (call) =>
    reports.push(recordCall(call, { path, baseUrl }).then((check) => check()))
  const proxy = await startProxy({ baseUrl, onCall, onWebSocket: (at) => reports.push(at) })
  onTestFinished(proxy.close)
  const report = () => vi.waitUntil(() => reports[0], { timeout: 20_000, interval: 5 })
  return { ...proxy, chat: `${proxy.baseUrl}/chat/completions`, path, reports, report }
}

it('records all three APIs from the command line, shows defects, and replays what it wrote', {
  tags: 'slow',
}, async () => {
  const { baseUrl } = await simulator()
  const path = `${logFile('')}.new`
  const { child, done } = start(
    process.execPath,
    [CLI, 'record', '--base-url', baseUrl, '-o', path],
    {},
  )
  const url = String(await once(child.stdout, 'data')).trim()
  const { messages, tools } = ask('Hi', {
    tools: [
      {
        type: 'function',
        function: {
          name: 'f',
          parameters: { required: ['a'], properties: { a: { type: 'string', pattern: '^z' } } },
        },
      },
    ],
  })
  for (const [route, body] of [
    ['/chat/completions', { messages, tools, tool_choice: 'required', stream: true }],
    ['/v1/messages', { messages, max_tokens: 99 }],
    ['/responses', { input: 'Hi', stream: true }],
  ]) {
    await (await post(url + route, { model: 'simulated', ...body })).body.text()
  }
  child.kill('SIGINT')
  const { code, stderr } = await done
  expect(code).toBe(0)
  expect(stderr).toMatch(
    /will hold your prompts[\s\S]*✗ schema-violation[\s\S]*3 of 3 requests, 1 with a defect/,
  )
  expect(statSync(path).mode & 0o777).toBe(0o600)
  expect(rowsOf(path).map(({ url, reply }) => [url, reply.finishReason])).toEqual([
    ['/v1/chat/completions', 'tool_calls'],
    ['/v1/messages', 'stop'],
    ['/v1/responses', 'stop'],
  ])
  expect(outcomesOf(await run({ baseUrl, replay: [path] })).sort()).toEqual([
    'pass',
    'pass',
    'schema-violation',
  ])
})

it('passes each byte on before the reply has ended, and a client that leaves stops the server', async () => {
  const server = await serve((_, response) => response.write(chunk({ content: 'Hel' })))
  const proxy = await recording(server.baseUrl)
  const raw = '{ "messages" : [{"role":"user","content":"Hi"}],\n"top_p": 1.0 }'
  const { body } = await post(proxy.chat, {}, { body: raw })
  expect(String(await once(body, 'data'))).toBe(chunk({ content: 'Hel' }))
  expect(server.requests[0].raw).toBe(raw)
  body.on('error', () => {}).destroy()
  await once(server.requests[0].socket, 'close')
  await proxy.report()
  expect(rowsOf(proxy.path)).toMatchObject([{ error: 'the client left before the reply ended' }])
})

it('passes gzip as it is, and records what it holds', async () => {
  const bytes = gzipSync(chunk({ content: 'Hello' }, 'stop'))
  const server = await serve((_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(bytes),
  )
  const proxy = await recording(server.baseUrl)
  expect(Buffer.from(await (await post(proxy.chat, ask('Hi'))).body.arrayBuffer())).toEqual(bytes)
  await proxy.report()
  expect(rowsOf(proxy.path)[0].reply.content).toBe('Hello')
})

it('passes a response that is larger than any buffer', async () => {
  const text = 'x'.repeat(8_000_000)
  const server = await serve((_, response) => response.end(text))
  const { baseUrl } = await recording(server.baseUrl)
  expect((await (await request(`${baseUrl}/files/1`)).body.text()).length).toBe(text.length)
})

it('passes keys and refusals on, and stores no key, even where it is echoed', async () => {
  const server = await serve(({ path, headers }, response) =>
    json(response, { error: `no: ${path} ${headers.authorization} ${headers['x-api-key']}` }, 401),
  )
  const proxy = await recording(`${server.origin}/gate/v1?key=sekret-base`)
  const headers = {
    authorization: 'Bearer sekret-bearer-1',
    'x-api-key': 'sekret-x',
    'x-team': 'sekret-team',
  }
  const asked = ask('.env holds sekret-bearer-1', { api_key: 'sekret-body' })
  const { statusCode, body } = await post(`${proxy.chat}?api-key=sekret-query`, asked, { headers })
  expect([statusCode, (await body.json()).error]).toEqual([
    401,
    'no: /gate/v1/chat/completions?api-key=sekret-query&key=sekret-base Bearer sekret-bearer-1 sekret-x',
  ])
  expect(JSON.stringify([await proxy.report(), rowsOf(proxy.path)])).not.toContain('sekret')
  expect(rowsOf(proxy.path)).toMatchObject([{ status: 401 }])
})

it('passes other routes without recording them', async () => {
  const server = await serve(({ method, path }, response) => json(response, `${method} ${path}`))
  const { baseUrl, reports, close } = await recording(server.baseUrl)
  const answers = [
    request(`${baseUrl}/models`),
    post(new URL('/tokenize', baseUrl), {}),
    post(`${baseUrl}/messages/count_tokens`, {}),
  ]
  expect(await Promise.all(answers.map(async (answer) => (await answer).body.json()))).toEqual([
    'GET /v1/models',
    'POST /tokenize',
    'POST /v1/messages/count_tokens',
  ])
  await close()
  expect(reports).toEqual([])
})

it('breaks off where the server did, and answers 502 while it is down', async () => {
  const server = await serve(({ socket }, response) =>
    response.write('data: {oops\n\n', () => socket.end()),
  )
  const proxy = await recording(server.baseUrl)
  let seen = ''
  const reading = async () => {
    for await (const piece of (await post(proxy.chat, ask('Hi'))).body) seen += piece
  }
  await expect(reading()).rejects.toThrow()
  expect(seen).toBe('data: {oops\n\n')
  expect((await proxy.report()).warnings).toEqual([
    expect.stringMatching(/closed before the reply ended/),
  ])
  server.close()
  expect((await post(proxy.chat, ask('Hi'))).statusCode).toBe(502)
})

it.runIf(existsSync('/dev/full'))('answers the client though the disk is full', async () => {
  const server = await serve((_, response) => response.end(chunk({ content: 'Hello' }, 'stop')))
  const proxy = await recording(server.baseUrl, '/dev/full')
  expect(await (await post(proxy.chat, ask('Hi'))).body.text()).toContain('Hello')
  expect((await proxy.report()).lost).toMatch(/no space left/)
})

it('goes on after a row that a crash tore, and leaves a file of another kind alone', () => {
  const torn = logFile('{"time":"1"}\n{"time":"2","bo')
  prepareRecording(torn)
  expect(readFileSync(torn, 'utf8')).toBe('{"time":"1"}\n')
  expect(() => prepareRecording(logFile('[]'))).toThrow(/other than JSON Lines/)
})

it('passes a WebSocket on and tells of it, as it does a refusal of one', async () => {
  const { server, baseUrl } = await serve((_, response) => json(response, { ok: true }))
  server.on('upgrade', ({ url }, socket) => {
    if (!url.includes('responses'))
      return socket.end('HTTP/1.1 426 No\r\ncontent-length: 0\r\n\r\n')
    socket.write('HTTP/1.1 101 Yes\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n')
    socket.pipe(socket)
  })
  const proxy = await recording(baseUrl)
  const { socket } = await upgrade(`${proxy.baseUrl}/responses?key=1`, { protocol: 'websocket' })
  socket.write('ping')
  expect([`${await once(socket, 'data')}`, proxy.reports]).toEqual(['ping', ['/v1/responses']])
  socket.destroy()

  const statusOf = async (url, method, protocol, body) => {
    const headers = { connection: 'upgrade', upgrade: protocol }
    const [response] = await once(plainRequest(url, { method, headers }).end(body), 'response')
    return response.resume().statusCode
  }
  expect(await statusOf(`${proxy.baseUrl}/realtime`, 'GET', 'websocket')).toBe(426)
  // Java offers HTTP/2 with each request.
  expect(await statusOf(proxy.chat, 'POST', 'h2c', JSON.stringify(ask('Hi')))).toBe(200)
})

it('writes every row as it was spelled and without its secrets, however slow a check is', {
  tags: 'slow',
}, async () => {
  const secret = 'q7Zr2KxW'.repeat(5)
  const { flags } = await decidingServer(() => [
    call('read', { path: `${secret}${'a'.repeat(29)}.` }),
  ])
  const path = logFile('')
  const args = [CLI, 'record', '--base-url', flags.baseUrl, '-o', path]
  const { child, done } = start(process.execPath, args, {})
  const url = String(await once(child.stdout, 'data')).trim()
  const tools = [tool('read', { path: { type: 'string', pattern: '^(\\w+\\s?)+$' } })]
  const sent = ask(`AWS_SECRET_ACCESS_KEY=${secret}`, { tools, temperature: 1 })
  const body = JSON.stringify(sent).replace('"temperature":1', '"temperature":1.0')
  for (const _ of Array(20)) await (await post(`${url}/chat/completions`, {}, { body })).body.text()
  child.kill('SIGINT')
  expect((await done).stderr).toMatch(/took too long.*Recorded 20 of 20/s)
  const written = readFileSync(path, 'utf8')
  expect(written.match(/KEY=\w{40}".*"temperature":1\.0/g)).toHaveLength(20)
  expect(written).not.toContain(secret)
})
