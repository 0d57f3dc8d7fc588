import type { ChatRequest, Message } from '../client/types.ts'
import { digest } from '../digest.ts'
import { UsageError } from '../errors.ts'
import { createMemo, perRun } from '../memoize.ts'
import type { Server } from '../server/connect.ts'
import { reserveOf } from '../server/window.ts'
import { formatCount } from '../text/format.ts'
import { createFiller, type Filler } from './filler.ts'
import { createGauge, type Gauge, MIN_DENSITY } from './gauge.ts'
import { PADDING } from './topics.ts'

/** Below this, the tools and the reserve leave too little room for levels to differ. */
const MIN_WINDOW = 8000
/** A prompt may fall short by this share, twice over, so that scenarios share one filler. */
const SLACK = 0.003
const MAX_REFINEMENTS = 8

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
  /** Filler that brings the whole prompt to this share of the usable window. */
  atLevel(request: ChatRequest, level: number): Promise<Fill>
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
  const measured = createMemo<{ bare: number; gauge: Gauge }>()
  const gauges = new Map<string, Gauge>()

  async function measure(request: ChatRequest): Promise<{ bare: number; gauge: Gauge }> {
    const head = headOf(request)
    const key = digest(head)
    const gauge = gauges.get(key) ?? createGauge(filler, server.tokens, head)
    gauges.set(key, gauge)
    return { bare: await server.tokens.count(request), gauge }
  }

  async function toTokens(request: ChatRequest, targetTokens: number): Promise<Fill> {
    const { bare, gauge } = await measured(digest(request), () => measure(request))
    if (bare >= targetTokens) return { messages: () => [], targetTokens, expectedTokens: bare }

    // In a long prompt the few tokens by which scenarios differ are within the slack.
    const slack = targetTokens * SLACK > 100 ? Math.floor(targetTokens * SLACK) : 1
    const room = targetTokens - Math.ceil(bare / slack) * slack
    const { exchanges, padding, tokens } = await fit(filler, gauge, room, slack)
    return {
      messages: () => filler.messages(exchanges, padding),
      targetTokens,
      expectedTokens: Math.round(bare + tokens),
    }
  }

  return {
    toTokens,
    atLevel: async (request, level) => toTokens(request, Math.round(level * usableWindow(server))),
  }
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
  gauge: Gauge,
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
