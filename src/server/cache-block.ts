import { freshNonce } from '../client/cache-mode.ts'
import type { Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { createMemo, perRun } from '../memoize.ts'
import type { Server } from './connect.ts'
import { countedBetween, readMetrics } from './metrics.ts'

const blocks = perRun((_: Server) => createMemo<number | null>())

/**
 * The prefix cache is hit in multiples of this many tokens. `null` when the server has no cache, or
 * shows no hits. It is found once a run.
 */
export function cacheBlockOf(server: Server, signal: AbortSignal): Promise<number | null> {
  return blocks(server)('', async () => {
    if (server.engine.hasSlots) return 1
    const { cache } = (await readMetrics(server, signal)) ?? {}
    if (cache) return cache.isOn ? cache.block : null
    return probeBlock(server, signal).catch((error) => {
      // The size only saves time. A server that is down fails the case's own requests next.
      if (error instanceof InfraError) return null
      throw error
    })
  })
}

/**
 * Each is at most twice the one before, so the first hit is exactly one block. Only blocks smaller
 * than the first probe are taken for a multiple of themselves, which serves as well.
 */
const PROBE_WORDS = [140, 280, 550, 1100, 2200, 4300]

async function probeBlock(server: Server, signal: AbortSignal): Promise<number | null> {
  const hitAt = async (words: number): Promise<number | null> => {
    const messages = [{ role: 'user' as const, content: 'the '.repeat(words) }]
    const options = { signal, cache: { scope: freshNonce() } }
    const send = (): Promise<Exchange> => server.client.send({ messages, maxTokens: 1 }, options)
    await send()
    return (await withCacheHit(server, signal, send)).hit
  }
  const window = server.facts.contextSize ?? Number.POSITIVE_INFINITY
  for (const words of PROBE_WORDS.filter((length) => length < window * 0.9)) {
    const hit = await hitAt(words)
    if (hit !== 0) return hit
  }
  return null
}

/**
 * Sends a request and tells how many of its tokens came from the cache. vLLM leaves that out of the
 * usage by default, but its counters tell it if no other prompt was read meanwhile. `null` is unknown.
 */
export async function withCacheHit<T extends Pick<Exchange, 'reply'>>(
  server: Server,
  signal: AbortSignal,
  send: () => Promise<T>,
): Promise<T & { hit: number | null }> {
  const before = await readMetrics(server, signal)
  const sent = await send()
  const { cachedTokens, promptTokens } = sent.reply.usage
  if (cachedTokens !== null) return { ...sent, hit: cachedTokens }
  const after = before && (await readMetrics(server, signal))
  const counted = before && after && countedBetween(before.counters, after.counters)
  const isOurs = counted?.cacheHits === 0 || counted?.cacheQueries === promptTokens
  return { ...sent, hit: (isOurs ? counted?.cacheHits : null) ?? null }
}

/** That of Qwen3.6-27B with an fp8 cache. A gateway hides it, and small blocks lose little by it. */
const LIKELY_BLOCK = 1600
/** Where a prefix ends among blocks up to this size costs next to nothing. */
export const SMALL_BLOCK = 256

/**
 * The last length up to `tokens` at which a block ends, or 0. Requests that share a prefix each
 * prefill again whatever it holds beyond that, so it should end a few tokens past this.
 */
export function lastBlockEnd(tokens: number, block: number | null): number {
  const size = blockToAimAt(block)
  return Math.floor(tokens / size) * size
}

export function blockToAimAt(block: number | null): number {
  return block === null || block <= SMALL_BLOCK ? LIKELY_BLOCK : block
}
