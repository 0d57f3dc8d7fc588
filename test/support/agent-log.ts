import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { readLog, readLogAt, tallyLeftOut } from '../../src/record/read-log.ts'
import { isCompletion, json, serve } from './servers.ts'

export const tool = (name, properties = { path: { type: 'string' } }) => ({
  type: 'function',
  function: {
    name,
    description: `The ${name} tool`,
    parameters: { type: 'object', properties, required: Object.keys(properties).slice(0, 1) },
  },
})

export const call = (name, args, id = 'call_1') => ({
  id,
  type: 'function',
  function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
})

export const ask = (content, fields = {}) => ({
  model: 'theirs',
  messages: [{ role: 'user', content }],
  tools: [tool('read'), tool('list')],
  ...fields,
})

/** The requests of an agent that calls one tool in each turn. Each repeats the one before it. */
export function conversation(topic, turns, { tools = ask('').tools, name = 'read' } = {}) {
  const messages = [
    { role: 'system', content: 'You are a careful agent.' },
    { role: 'user', content: `Look into ${topic}.` },
  ]
  return Array.from({ length: turns }, (_, turn) => {
    const request = { model: 'theirs', messages: [...messages], tools }
    const id = `call_${turn}`
    messages.push(
      { role: 'assistant', content: null, tool_calls: [call(name, { path: `${turn}.txt` }, id)] },
      {
        role: 'tool',
        tool_call_id: id,
        content: `Page ${turn} on ${topic} says little. `.repeat(25),
      },
    )
    return request
  })
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

/** Writes rows, or a file's whole content, into a folder that lasts for one test. */
export function logFile(content) {
  const dir = mkdtempSync(join(tmpdir(), 'tool-eval-log-'))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const path = join(dir, 'log.jsonl')
  writeFileSync(path, Array.isArray(content) ? jsonLines(content) : content)
  return path
}

/** The requests of a log, each with its body as it is read again for sending. */
export async function readRequests(content) {
  const [requests, bodies] = [[], []]
  const { leaveOut, notes } = tallyLeftOut()
  for await (const request of readLog(logFile(content), 'the log', { leaveOut, mayGrow: true })) {
    requests.push(request)
    bodies.push((await readLogAt(request.place, 'the log', () => true)).body)
  }
  return { requests, bodies, warnings: notes() }
}

/** A session of Claude Code. Each of `calls` is a reply, as `[name, input, result]`. */
export function claudeSession(task, calls) {
  const messages = [
    { role: 'user', content: task },
    ...calls.flatMap(([name, input, content = 'Done.'], at) => [
      {
        role: 'assistant',
        id: `m${at}`,
        content: [{ type: 'tool_use', id: `t${at}`, name, input }],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `t${at}`, content }] },
    ]),
    { role: 'assistant', id: 'last', content: [{ type: 'text', text: 'All done.' }] },
  ]
  return messages.map((message, at) => ({
    parentUuid: at === 0 ? null : `u${at - 1}`,
    type: message.role,
    message,
    uuid: `u${at}`,
  }))
}

/** A server whose `decide` gives each reply: a text, or a list of calls. */
export async function decidingServer(decide) {
  const server = await serve((request, response) => {
    if (request.path === '/v1/models') return json(response, { data: [{ id: 'ours' }] })
    if (!isCompletion(request)) return json(response, {}, 404)
    const decided = decide(request.body, response)
    if (response.headersSent) return
    const calls = Array.isArray(decided)
    const message = {
      role: 'assistant',
      ...(calls ? { tool_calls: decided } : { content: decided }),
    }
    json(response, {
      choices: [{ index: 0, message, finish_reason: calls ? 'tool_calls' : 'stop' }],
    })
  })
  return {
    flags: { baseUrl: server.baseUrl, noWarmup: true },
    requests: server.requests,
    bodies: () => server.requests.filter(isCompletion).map(({ body }) => body),
  }
}
