import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { createProject, ROOT } from '../../support/project.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../../support/servers.ts'

import { startGateway } from '../fuzz/gateway.ts'

const protocol = ({ baseUrl }, flags) => run({ baseUrl, suites: 'protocol', ...flags })

describe('a failure', () => {
  it('shows both APIs where they disagree', async () => {
    const server = await proxy(await simulator(), (request) => {
      if (request.path === '/v1/messages') request.raw = request.raw.replace('"any"', '"auto"')
    })
    const [{ message, warnings }] = (
      await protocol(server, { scenarios: 'messages/choice-required' })
    ).cases
    expect(message.split('\n').slice(1, -1)).toEqual([
      'messages, streamed: as above',
      'messages, not streamed: as above',
      'chat, streamed: right',
      'The messages and chat APIs disagree, which points at the server.',
    ])
    expect(warnings).toEqual([])
  })

  it('allows that sampling may be behind a disagreement', async () => {
    const server = await simulator({ faults: ['lost-call'] })
    const { cases } = await protocol(server, { scenarios: 'chat/parallel', temperature: 1 })
    expect(cases[0].message).toContain('unless sampling did it')
  })

  it('is a finding when a valid request is refused, and an error when the server breaks', async () => {
    const server = await proxy(await simulator(), (request, response) => {
      const status = { required: 400, none: 500 }[isCompletion(request) && request.body.tool_choice]
      if (status) json(response, { error: { message: 'no' } }, status)
      return Boolean(status)
    })
    const record = await protocol(server, { scenarios: 'chat/choice-none,chat/choice-required' })
    expect(outcomesOf(record)).toEqual(['http-error', 'protocol-violation'])
  })

  it('saves the raw exchange and a command that sends it again, with no secret', async () => {
    const server = await proxy(await simulator({ faults: ['lost-fragment'] }))
    const { folder } = await protocol(
      { baseUrl: `${server.baseUrl.replace('//', '//me:planted-1@')}?sig=planted-2` },
      { scenarios: 'messages/quotes', apiKey: 'planted-3', header: 'X-Team: planted-4' },
    )
    const [name] = readdirSync(join(folder, 'attachments'))
    const page = readFileSync(join(folder, 'attachments', name), 'utf8')
    expect(page).not.toContain('planted')
    expect(page).toMatch(/streamed: fail[\s\S]*event: message_start[\s\S]*not streamed: pass/)

    // A shell function stands in for curl, so that the test needs only a shell.
    const command = /```sh\n(.*?)\n```/s.exec(page)[1]
    const stub = `curl() { printf '%s\\n' "$@"; cat; }\n${command}`
    const { stdout } = await createProject().shell(stub, { TOOL_EVAL_API_KEY: 'K', QUERY: 'q' })
    const sent = server.requests.find(({ path }) => path.startsWith('/v1/messages'))
    expect(stdout.trimEnd().split('\n')).toEqual(
      expect.arrayContaining([`${server.baseUrl}/messages?q`, 'x-api-key: K', sent.raw]),
    )
  })
})

it('excuses a known failure without controls, and only up to its size', async () => {
  const baseline = join(createProject({}, { bare: true }).dir, 'baseline.json')
  const upstream = await simulator()
  async function keeping(length, flags) {
    const gateway = await startGateway(upstream.baseUrl, {
      reply({ calls }, { stream }) {
        const cut = (_, value) => (typeof value === 'string' ? value.slice(0, length) : value)
        for (const call of stream ? calls : [])
          call.arguments = JSON.stringify(JSON.parse(call.arguments, cut))
      },
    })
    return protocol(gateway, { scenarios: 'chat/quotes', baseline, ...flags }).finally(
      gateway.close,
    )
  }
  await keeping(28, { update: true })
  const same = await keeping(28)
  expect([same.gate.verdict, same.cases[0].metrics.controlRequests]).toEqual(['pass', undefined])
  expect((await keeping(0)).gate.verdict).toBe('regressed')
})

it('finds a proxy that renames reasoning and then drops it under that name', async () => {
  const upstream = await simulator()
  const server = await proxy(upstream, async (request, response) => {
    if (request.path === '/v1/models') {
      response.writeHead(200, { 'x-litellm-version': '1' }).end('{"data":[{"id":"m"}]}')
    } else if (isCompletion(request)) {
      const body = request.raw.replaceAll('"reasoning_content"', '"dropped"')
      const answer = await fetch(`${upstream.baseUrl}/chat/completions`, { method: 'POST', body })
      response.end((await answer.text()).replaceAll('"reasoning"', '"reasoning_content"'))
    }
    return response.headersSent
  })
  const { cases } = await protocol(server, { scenarios: 'chat/reasoning-replay' })
  expect(cases[0].message).toMatch(/a proxy drops it[\s\S]*chat and messages APIs disagree/)
})

it('runs only the API that --api names', async () => {
  const { cases } = await run({ simulator: true, suites: 'protocol', api: 'messages', limit: 4 })
  expect(cases.map(({ scenario }) => scenario.split('/')[0])).toEqual(Array(4).fill('messages'))
})

it("runs tool loops through the project's own AI SDK, and reports where it differs", {
  tags: 'slow',
}, async () => {
  const project = createProject()
  symlinkSync(join(ROOT, 'node_modules/@ai-sdk'), join(project.dir, 'node_modules/@ai-sdk'))
  const ids = ['chat', 'messages'].flatMap((api) => [
    `${api}/ai-sdk-turns`,
    `${api}/ai-sdk-parallel`,
  ])
  // The SDK's own validation rejects what we can still read.
  const server = await proxy(await simulator(), async (request, response) => {
    if (!isCompletion(request) || request.body.stream || !request.raw.includes('Tokyo'))
      return false
    const entry = (city) => ({
      id: city,
      type: 'function',
      function: { name: 'get_weather', arguments: { city } },
    })
    const message = { role: 'assistant', tool_calls: ['Paris', 'Tokyo'].map(entry) }
    json(response, { choices: [{ message, finish_reason: 'tool_calls' }] })
    return true
  })
  const flags = ['--base-url', server.baseUrl, '--suites', 'protocol', '--json', '--scenarios']
  const { record } = await project.cli([...flags, ...ids])

  expect(outcomesOf(record)).toEqual(['pass', 'protocol-violation', 'pass', 'pass'])
  expect(record.cases[1].message).toMatch(
    /^@ai-sdk\/openai-compatible [\d.]+ fails on this response/,
  )
  const replayed = server.requests.filter(({ raw }) => raw.includes("I need Oslo's weather."))
  const [chat, messages] = [replayed.find(isCompletion), replayed.find((one) => !isCompletion(one))]
  expect(chat.body.messages[1].reasoning_content).toBeDefined()
  expect(messages.body.messages[1].content[0].signature).toMatch(/^sig_/)
})

describe('a server of another make', () => {
  it('fails the streamed half of a probe when it never streams', async () => {
    const server = await proxy(await simulator(), (request) => {
      request.raw = request.raw.replace('"stream":true', '"stream":false')
    })
    const [result] = (await protocol(server, { scenarios: 'chat/answer' })).cases
    expect(result.cause).toBe('protocol-violation')
    expect(result.message).toContain('answered with one JSON body')
  })

  it.each([
    ['an error', JSON.stringify({ error: 'Unexpected endpoint or method. (POST /v1/messages)' })],
    ['a web page', '<!doctype html>'],
  ])('has no API where it answers 200 with %s', async (_, body) => {
    const server = await proxy(
      await simulator(),
      ({ path }, response) => path === '/v1/messages' && response.end(body),
    )
    const record = await protocol(server, { scenarios: 'messages/answer' })
    expect(outcomesOf(record)).toEqual(['skipped'])
  })

  it('is sent a prompt over its window however long its tokens are', async () => {
    const server = await simulator({ contextSize: 8192, charactersPerToken: 7 })
    expect(outcomesOf(await protocol(server, { scenarios: 'chat/overlong' }))).toEqual(['pass'])
  })

  it('is not blamed for answering past a window that only the user named', async () => {
    const server = await proxy(await simulator(), (request, response) => {
      if (request.path === '/v1/models') json(response, { data: [{ id: 'm' }] })
      if (isCompletion(request)) {
        json(response, { choices: [{ message: { content: 'OK' }, finish_reason: 'stop' }] })
      }
      return response.headersSent
    })
    const record = await protocol(server, { scenarios: 'chat/overlong', contextSize: 8192 })
    expect(outcomesOf(record)).toEqual(['skipped'])
  })
})
