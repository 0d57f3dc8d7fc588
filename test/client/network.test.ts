import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { request } from 'node:http'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { createConnection } from '../../src/client/connection.ts'
import { startSimulator } from '../../src/session/simulator.ts'
import { createProject } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, proxy, serve, simulator } from '../support/servers.ts'
import { clientFor, HELLO, sayOk } from './support.ts'

const KEY = 'sk-planted-0123456789'

afterEach(() => vi.unstubAllEnvs())

it.each(['chat', 'messages'])('never follows a redirect with the key, on %s', async (api) => {
  const elsewhere = await serve((_, response) => sayOk(response))
  const { baseUrl } = await serve(({ path }, response) => {
    response.writeHead(307, { location: elsewhere.origin + path }).end()
  })
  for (const flags of [{}, { model: 'm' }]) {
    const { setupFailure } = await run({ baseUrl, api, apiKey: KEY, short: true, ...flags })
    expect(setupFailure.message).toContain(`moved to ${elsewhere.origin}`)
  }
  await expect(clientFor(baseUrl, { api, apiKey: KEY }).send(HELLO)).rejects.toThrow(/redirected/)
  expect(elsewhere.requests).toEqual([])
})

it('blames the server, and not the harness, for a side request that it drops', async () => {
  const connection = createConnection(await serve((_, response) => response.destroy()))
  onTestFinished(() => connection.close())
  const counting = connection.fetchJson(connection.api('/messages/count_tokens'), {})
  await expect(counting).rejects.toMatchObject({ code: 'broken-stream' })
})

describe('a proxy from the environment', () => {
  async function useProxy(spell = (origin) => origin) {
    const own = await serve((_, response) => sayOk(response))
    for (const name of ['http_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, '')
    vi.stubEnv('HTTP_PROXY', spell(own.origin))
    return own
  }

  it.each([
    ['a full address', (origin) => origin, undefined],
    ['no scheme', (origin) => origin.replace('http://', ''), undefined],
    ['credentials', (origin) => origin.replace('//', '//me:pw@'), `Basic ${btoa('me:pw')}`],
  ])('carries the requests when it has %s', async (_, spell, credentials) => {
    const { requests } = await useProxy(spell)
    // Only the proxy sees this name, and it answers by itself.
    const { reply } = await clientFor('http://model.invalid/v1').send(HELLO)
    expect(reply.content).toBe('OK')
    expect(requests[0].path).toBe('http://model.invalid/v1/chat/completions')
    expect(requests[0].headers['proxy-authorization']).toBe(credentials)
  })

  it('is not used for loopback', async () => {
    const { requests } = await useProxy()
    const direct = await serve((_, response) => sayOk(response))
    await clientFor(direct.baseUrl).send(HELLO)
    expect([requests.length, direct.requests.length]).toEqual([0, 1])
  })

  it('is named when it is down or unreadable', async () => {
    const { close, origin } = await useProxy()
    close()
    const { setupFailure } = await run({ baseUrl: 'http://model.invalid', short: true })
    expect(setupFailure.message).toContain(`the proxy ${new URL(origin).host}`)
    vi.stubEnv('HTTP_PROXY', 'http://')
    expect(() => clientFor('http://model.invalid/v1')).toThrow(/HTTP_PROXY must be an address/)
  })
})

it('loses only the request in flight when the server restarts, and never scores it', async () => {
  let upstream = await startSimulator()
  onTestFinished(() => upstream.close())
  const port = Number(new URL(upstream.baseUrl).port)
  const client = clientFor(upstream.baseUrl)
  await upstream.close()
  let restarted
  const onRetry = () => {
    restarted ??= startSimulator({ port }).then((server) => {
      upstream = server
    })
  }
  expect((await client.send(HELLO, { onRetry })).reply.finishReason).toBe('stop')
  await restarted

  let seen = 0
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    if (!isCompletion(request) || ++seen !== 2) return false
    response.write('data: {"choices":[{"delta":{"content":"It"}}]}\n\n', () => response.destroy())
    return true
  })
  const record = await run({ baseUrl, noWarmup: true, scenarios: 'TC-10,TC-11,TC-12' })
  expect(outcomesOf(record)).toEqual(['pass', 'broken-stream', 'pass'])
  expect(record).toMatchObject({ status: 'incomplete', scores: [{ scored: 2 }] })
})

const hasOpenssl = (() => {
  try {
    return Boolean(execFileSync('openssl', ['version']))
  } catch {
    return false
  }
})()

it.skipIf(!hasOpenssl)('trusts a private CA only when it is named, and says how', async () => {
  const project = createProject()
  const words = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test'
  const more = '-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem'
  execFileSync('openssl', `${words} ${more}`.split(' '), { cwd: project.dir, stdio: 'pipe' })
  const tls = { key: project.read('key.pem'), cert: project.read('ca.pem') }
  const upstream = (await simulator()).baseUrl
  const server = createServer(tls, (incoming, response) => {
    const { url, method, headers } = incoming
    const forwarded = request(new URL(url, upstream), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(forwarded)
  }).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const baseUrl = `https://127.0.0.1:${server.address().port}/v1`

  await expect(clientFor(baseUrl).send(HELLO)).rejects.toThrow(/set NODE_EXTRA_CA_CERTS/)
  const flags = '--suites protocol --scenarios chat/answer --json'.split(' ')
  const env = { NODE_EXTRA_CA_CERTS: join(project.dir, 'ca.pem') }
  expect(outcomesOf((await project.cli(['--base-url', baseUrl, ...flags], env)).record)).toEqual([
    'pass',
  ])
})
