import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, it, onTestFinished } from 'vitest'
import { PROFILES } from '../../src/agents/index.ts'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import { walk } from '../../src/shrink/paths.ts'
import { keywords } from '../../src/shrink/tools.ts'
import { condaBin, exec, installOnce } from '../live/provision.ts'
import { run } from '../support/run.ts'
import { proxy, simulator } from '../support/servers.ts'

const PACKAGES = {
  codex: '@openai/codex',
  opencode: 'opencode-ai',
  pi: '@earendil-works/pi-coding-agent',
  openclaw: 'openclaw',
}

async function sentByAgent(name) {
  const { version } = PROFILES[name]
  const bin = installOnce(`agent-${name}-${version}`, (prefix) =>
    exec('npm', [
      'install',
      '--ignore-scripts',
      '--prefix',
      prefix,
      `${PACKAGES[name]}@${version}`,
    ]),
  )
  const home = mkdtempSync(join(tmpdir(), 'tool-eval-agent-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  const node = join(condaBin('node-24', 'nodejs=24'), 'node')
  const script = fileURLToPath(new URL('record-agent.ts', import.meta.url))
  await promisify(execFile)('unshare', [
    '-rn',
    node,
    script,
    name,
    join(bin, '../node_modules'),
    home,
  ])
  const rows = readFileSync(join(home, 'recording.jsonl'), 'utf8').trim().split('\n')
  return rows.map((row) => JSON.parse(row).body)
}

async function sentByProfile(name) {
  const server = await proxy(await simulator())
  const sides = PROFILES[name].sideRequests.filter(({ expects }) => expects.is === 'title')
  const scenarios = ['loop', ...sides.map(({ id }) => id)].map((id) => `${name}/${id}`)
  await run({ baseUrl: server.baseUrl, suites: 'agents', scenarios, serverSampling: true })
  return server.requests.map(({ body }) => body).filter((body) => body?.stream)
}

/** Our switches for thinking, and ids whose names are the agent's own business. */
const IGNORED = /^(thinking_token_budget|chat_template_kwargs|reasoning\.effort|client_metadata\.)/

/** Each place in a body with its type, under the roles and types of what holds it. */
function shapeOf(body) {
  const labels = new Map()
  const places = [...walk({ ...body, tools: undefined })].map(([path, value]) => {
    const step =
      typeof path.at(-1) === 'number' ? `[${value?.role ?? value?.type ?? ''}]` : path.at(-1)
    const label = [labels.get(path.slice(0, -1).join()), step].filter(Boolean).join('.')
    labels.set(path.join(), label)
    return `${label}: ${value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value}`
  })
  return [...new Set(places)].filter((place) => !IGNORED.test(place)).sort()
}

const distinct = (values) => [...new Set(values)].sort()

it.each(Object.keys(PACKAGES))('has the shapes that %s really sends', async (name) => {
  const [real, ours] = [await sentByAgent(name), await sentByProfile(name)]
  const lastOf = (bodies, hasTools) => bodies.findLast((body) => Boolean(body.tools) === hasTools)
  const [loop, ourLoop] = [lastOf(real, true), lastOf(ours, true)]
  expect(shapeOf(ourLoop)).toEqual(shapeOf(loop))
  if (lastOf(real, false))
    expect(shapeOf(lastOf(ours, false))).toEqual(shapeOf(lastOf(real, false)))

  const typesOf = ({ tools }) => distinct(tools.map(({ type }) => type))
  const keywordsOf = (body) => distinct(keywords(body).map(([path]) => path.at(-1)))
  const namesOf = (body) => requestOfBody('chat', body, '').tools.map((tool) => tool.name)
  expect(typesOf(ourLoop)).toEqual(typesOf(loop))
  expect(keywordsOf(ourLoop)).toEqual(keywordsOf(loop))
  expect(namesOf(ourLoop)).toEqual(expect.arrayContaining(namesOf(loop)))
  const size = JSON.stringify(ourLoop).length / JSON.stringify(loop).length
  expect(Math.abs(size - 1)).toBeLessThan(0.15)
})
