import { expect, it, onTestFinished } from 'vitest'
import { cacheBlockOf, lastBlockEnd } from '../../src/server/cache-block.ts'
import { connect } from '../../src/server/connect.ts'
import { resolveWithSuites } from '../../src/session/resolve-target.ts'
import { json, proxy, simulator } from '../support/servers.ts'

/** `edit` changes what the simulator answers. It gives the block and the requests that it cost. */
async function blockBehind(cacheBlockSize, edit = (text) => text) {
  const upstream = await simulator({ cacheBlockSize })
  const { baseUrl } = await proxy(upstream, async ({ path, method, raw }, response) => {
    const answer = await fetch(new URL(path, upstream.baseUrl), { method, body: raw || undefined })
    const text = edit(await answer.text(), path)
    if (text === null) json(response, {}, 404)
    else response.writeHead(answer.status).end(text)
    return true
  })
  const flags = { baseUrl, noStream: true, noWarmup: true }
  const { settings } = await resolveWithSuites({ name: 'default', flags }, process.cwd())
  const server = await connect({ settings, baseUrl, needsTools: false })
  onTestFinished(() => server.connection.close())
  const { signal } = new AbortController()
  const [block] = await Promise.all([cacheBlockOf(server, signal), cacheBlockOf(server, signal)])
  return [block, upstream.usage.requests]
}

const noPage = (text, path) => (path === '/metrics' ? null : text)
const noCounts = (text) => text.replace('cached_tokens', 'other')
const noLabels = (text) => text.replace('cache_config_info', 'other')

it("reads the block from vLLM's labels, with no request", async () => {
  const labelled = (labels) => (text) => text.replace(/block_size=[^}]*/, labels)
  expect(await blockBehind(4176)).toEqual([4176, 0])
  const unset = 'block_size="784",cache_hit_alignment_tokens="None"'
  expect(await blockBehind(16, labelled(unset))).toEqual([784, 0])
  expect(await blockBehind(16, labelled(unset.replace('None', '1568')))).toEqual([1568, 0])
  const off = 'block_size="16",enable_prefix_caching="False"'
  expect(await blockBehind(16, labelled(off))).toEqual([null, 0])
})

it.each([128, 784, 4176])('finds a block of %i from cached counts', async (block) => {
  expect((await blockBehind(block, noPage))[0]).toBe(block)
})

it('finds it from the hit counter', async () => {
  expect((await blockBehind(1600, (text) => noLabels(noCounts(text))))[0]).toBe(1600)
})

it('gives up after one pair of requests on a server that shows no hits', async () => {
  expect(await blockBehind(16, (text, path) => noPage(noCounts(text), path))).toEqual([null, 2])
})

it('ends a prefix at a block, or at a likely one where blocks are small or unknown', () => {
  expect([4176, 784, 16, null].map((block) => lastBlockEnd(9000, block))).toEqual([
    8352, 8624, 8000, 8000,
  ])
})
