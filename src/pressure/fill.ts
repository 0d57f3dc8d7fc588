import type { ChatRequest, Message } from '../client/types.ts'
import { digest } from '../digest.ts'
import { UsageError } from '../errors.ts'
import { createMemo, perRun } from '../memoize.ts'
import type { Server } from '../server/connect.ts'
import { reserveOf } from '../server/window.ts'
import { formatCount } from '../text/format.ts'
import { createFiller, type Filler } from './filler.ts'
import { createFillerMeter, type FillerMeter, MIN_DENSITY } from './gauge.ts'
import { PADDING } from './topics.ts'

/** Below this, the tools and the reserve leave too little room for levels to differ. */
const MIN_WINDOW = 8000
/** A prompt may fall short by this share, twice over, so that scenarios share one filler. */
const SLACK = 0.003
const MAX_REFINEMENTS = 8
/** A level promises its size within 1%, and ending the filler at a cache block may use this much. */
const BLOCK_SHIFT = 0.009
/** How far past a block's end the filler aims, and by how much it may fall short of that. */
const [PAST_BLOCK, BLOCK_SLACK] = [64, 32]

export interface Fill {
  /** Goes between the system prompt and the first user message. */
  messages(): Message[]
  /** What the level asks for. */
  targetTokens: number
  /** What the whole first prompt should count. Above the target when the bare prompt is. */
  expectedTokens: number
}

/** Sizes filler for one server. A size depends on the request and the level alone. */
export interface Sizer {
  /** Filler that brings the whole prompt to this share of the usable window, with a cache of this block. */
  atLevel(request: ChatRequest, level: number, block?: number): Promise<Fill>
  /** Filler that brings the whole prompt to this many tokens. */
  toTokens(request: ChatRequest, targetTokens: number): Promise<Fill>
}

const sizers = perRun((_: Server) => new Map<number, Sizer>())

/** Cases share a sizer only so that nothing is counted twice. */
export function sizerFor(server: Server, seed: number): Sizer {
  const bySeed = sizers(server)
  const sizer = bySeed.get(seed) ?? createSizer(server, createFiller(seed))
  bySeed.set(seed, sizer)
  return sizer
}

/** What comes before the filler. Requests with the same head can share a cached prefix. */
export function headOf({ messages, tools }: ChatRequest): ChatRequest {
  return { messages: messages.filter(({ role }) => role === 'system'), tools }
}

export function createSizer(server: Server, filler: Filler): Sizer {
  const measured = createMemo<{ bare: number; gauge: FillerMeter }>()
  const gauges = new Map<string, FillerMeter>()

  async function measure(request: ChatRequest): Promise<{ bare: number; gauge: FillerMeter }> {
    const head = headOf(request)
    const key = digest(head)
    const gauge = gauges.get(key) ?? createFillerMeter(filler, server.tokens, head)
    gauges.set(key, gauge)
    return { bare: await server.tokens.count(request), gauge }
  }

  async function toTokens(request: ChatRequest, targetTokens: number, block = 1): Promise<Fill> {
    const { bare, gauge } = await measured(digest(request), () => measure(request))
    if (bare >= targetTokens) return { messages: () => [], targetTokens, expectedTokens: bare }

    // In a long prompt the few tokens by which scenarios differ are within the slack.
    const slack = targetTokens * SLACK > 100 ? Math.floor(targetTokens * SLACK) : 1
    const room = targetTokens - Math.ceil(bare / slack) * slack
    const leeway = targetTokens * BLOCK_SHIFT - BLOCK_SLACK
    const aligned = endAtBlock(await gauge.headTokens(), targetTokens - bare, block, leeway)
    const { exchanges, padding, tokens } = await (aligned === undefined
      ? fit(filler, gauge, room, slack)
      : fit(filler, gauge, aligned, BLOCK_SLACK))
    return {
      messages: () => filler.messages(exchanges, padding),
      targetTokens,
      expectedTokens: Math.round(bare + tokens),
    }
  }

  return {
    toTokens,
    atLevel: async (request, level, block) =>
      toTokens(request, Math.round(level * usableWindow(server)), block),
  }
}

/**
 * The size of filler, within `leeway` of `room`, that ends just past a block. Each of a level's
 * requests prefills again whatever the shared prompt holds beyond its last whole block.
 */
function endAtBlock(head: number, room: number, block: number, leeway: number): number | undefined {
  if (block <= PAST_BLOCK) return undefined
  const below = Math.floor((head + room - PAST_BLOCK) / block) * block + PAST_BLOCK - head
  return [below, below + block].find((size) => size > 0 && Math.abs(size - room) <= leeway)
}

function usableWindow({ facts: { contextSize } }: Server): number {
  if (contextSize === null) {
    throw new UsageError('the server does not tell its context size. Give it with --context-size.')
  }
  if (contextSize < MIN_WINDOW) {
    throw new UsageError(
      `a window of ${formatCount(contextSize)} tokens is too small for context pressure, which ` +
        'needs 8K. Start the server with a larger window, or run without pressure.',
    )
  }
  return contextSize - reserveOf(contextSize)
}

/** The whole exchanges that fit in `room` tokens, and the padding that makes up the rest. */
async function fit(
  filler: Filler,
  gauge: FillerMeter,
  room: number,
  slack: number,
): Promise<{ exchanges: number; padding: number; tokens: number }> {
  let density = await gauge.density()
  let exchanges = Math.max(1, filler.exchangesWithin(room / density))
  let best = { exchanges: 0, tokens: 0 }

  for (let round = 0; round < MAX_REFINEMENTS && exchanges > best.exchanges; round++) {
    const tokens = await gauge.tokensOf(exchanges)
    if (tokens <= room) best = { exchanges, tokens }
    if (tokens <= room && room - tokens <= slack) break
    if (exchanges > 10) density = Math.max(MIN_DENSITY, tokens / filler.size(exchanges))
    const aim = filler.exchangesWithin(filler.size(exchanges) + (room - tokens) / density)
    exchanges = tokens > room ? Math.min(Math.max(1, aim), exchanges - 1) : aim
  }

  const short = room - best.tokens
  if (best.exchanges === 0 || short <= slack) return { ...best, padding: 0 }
  const paddingDensity = await gauge.paddingDensity()
  const padding = Math.min(PADDING.length, Math.round(short / paddingDensity))
  return { exchanges: best.exchanges, padding, tokens: best.tokens + padding * paddingDensity }
}
