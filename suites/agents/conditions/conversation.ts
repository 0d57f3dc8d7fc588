import { freshNonce } from '../../../src/client/cache-mode.ts'
import type { SendOptions } from '../../../src/client/client.ts'
import type { ChatRequest, Message } from '../../../src/client/types.ts'
import { perRun } from '../../../src/memoize.ts'
import { createFiller, type Filler } from '../../../src/pressure/filler.ts'
import { createRandom } from '../../../src/random.ts'
import type { CaseContext } from '../../../src/run/case.ts'
import { withCacheHit } from '../../../src/server/cache-block.ts'
import type { Server } from '../../../src/server/connect.ts'
import { type Attempt, attempt, SHORT_ANSWER } from './attempt.ts'
import { ASK, briefing, drawCode, OPEN_TICKET, openedTicket, user } from './questions.ts'

/** In tokens a character of filler, until the server has counted some. */
const USUAL_DENSITY = 0.27
const DESKS = 12

const fillers = perRun((_: Server) => new Map<number, Filler>())

function fillerFor({ server, settings: { seed } }: CaseContext): Filler {
  const filler = fillers(server).get(seed) ?? createFiller(seed)
  fillers(server).set(seed, filler)
  return filler
}

/** As near to `tokens` as leaves half of the window free. */
export function withinWindow({ server }: CaseContext, tokens: number): number {
  return Math.min(tokens, Math.floor((server.facts.contextSize ?? 8192) / 2))
}

/** Earlier turns of roughly this many tokens, for a prompt whose exact size does not matter. */
export function fillerOf(context: CaseContext, tokens: number): Message[] {
  const filler = fillerFor(context)
  return filler.messages(filler.exchangesWithin(withinWindow(context, tokens) / USUAL_DENSITY))
}

/** A question and what came of it. */
export interface AskedTurn extends Attempt {
  /** The code in the question, and for a recall the one from the start of the prompt. */
  expected: string[]
  /** The prompt's tokens: as planned, as the server counted them, and those of the turn before. */
  planned: number
  tokens: number
  earlierTokens: number
  /** How many of them came from the cache. `null` is unknown. */
  hit: number | null
}

export interface Asking {
  /** Filler first brings the prompt to this many tokens. */
  to?: number
  asCall?: boolean
  extraBody?: ChatRequest['extraBody']
}

/**
 * One conversation, which starts cold and only ever grows. That is the one pattern that every kind
 * of cache serves: hybrid models keep their state only where a prompt ended.
 */
export interface GrowingConversation {
  options: SendOptions
  tokens(): number
  ask(context: CaseContext, asking?: Asking): Promise<AskedTurn>
  /** Takes back the last turn, and holds it again on a branch that no cache has seen. */
  askAgain(context: CaseContext): Promise<AskedTurn>
  /** The conversation so far with one more question, which is not added to it. */
  followedBy(question: readonly Message[]): ChatRequest
}

export function startConversation(first: CaseContext, name: string): GrowingConversation {
  const random = createRandom(first.settings.seed, 'conversation', name)
  const filler = fillerFor(first)
  const tickets = Array.from({ length: DESKS }, () => drawCode(random))
  const options = { cache: { scope: freshNonce() } }
  let state = { messages: [briefing(tickets)], exchanges: 0, tokens: 0, density: USUAL_DENSITY }
  let last = { state, asking: {} as Asking }
  let turns = 0

  const followedBy = (question: readonly Message[]): ChatRequest => ({
    messages: state.messages.concat(question),
    tools: [OPEN_TICKET],
    thinking: 'off',
  })

  async function ask(
    context: CaseContext,
    asking: Asking = {},
    lead: Message[] = [],
  ): Promise<AskedTurn> {
    const { server, signal } = context
    last = { state, asking }
    const { to = 0, asCall, extraBody } = asking
    const known = state.tokens || OPENING_TOKENS
    const had = filler.size(state.exchanges)
    const room = Math.max(0, to - known - TURN_TOKENS)
    const exchanges = Math.max(state.exchanges, filler.exchangesWithin(had + room / state.density))
    const added = filler.messages(exchanges).slice(filler.messages(state.exchanges).length)
    const characters = filler.size(exchanges) - had
    const planned = Math.round(known + characters * state.density + TURN_TOKENS)

    const [code, desk] = [drawCode(random), turns++ % DESKS]
    const expected = asCall ? [code] : [code, tickets[desk] as string]
    const question = user(asCall ? ASK.open(code) : ASK.recall(code, desk + 1))
    const asked = followedBy([...lead, ...added, question])
    const free = (server.facts.contextSize ?? Number.POSITIVE_INFINITY) - planned * 1.01
    const request: ChatRequest = {
      ...{ ...asked, ...SHORT_ANSWER, extraBody },
      maxTokens: free < server.maxTokens ? Math.max(64, Math.floor(free / 2)) : undefined,
    }
    const { hit, ...came } = await withCacheHit(server, signal, async () => {
      const result = await attempt(context, request, expected, options)
      return { ...result, reply: result.exchange?.reply ?? NO_REPLY }
    })

    const tokens = came.exchange?.reply.usage.promptTokens ?? planned
    const earlierTokens = state.tokens
    const isTelling = earlierTokens > 0 && characters > 4000 && tokens > earlierTokens
    // The right answer goes into the history whatever came, so that a slip spoils no later turn.
    const answer: Message[] = asCall
      ? [...openedTicket(code, 'Opened.'), { role: 'assistant', content: 'It is open.' }]
      : [{ role: 'assistant', content: expected.join(' ') }]
    state = {
      ...{ messages: asked.messages.concat(answer), exchanges, tokens },
      density: isTelling ? (tokens - earlierTokens - TURN_TOKENS) / characters : state.density,
    }
    return { ...came, expected, planned, tokens, earlierTokens, hit }
  }

  return {
    options,
    followedBy,
    ask,
    tokens: () => state.tokens,
    askAgain(context) {
      state = last.state
      const lead: Message[] = [
        user(`Good morning, this is caller ${freshNonce()}.`),
        { role: 'assistant', content: 'Good morning.' },
      ]
      return ask(context, last.asking, lead)
    },
  }
}

/** Roughly the briefing with the tools, and a question with the answer before it. */
const [OPENING_TOKENS, TURN_TOKENS] = [300, 45]

const NO_REPLY = {
  ...{ content: '', calls: [], finishReason: null, deviations: [] },
  usage: { promptTokens: null, completionTokens: null, cachedTokens: null },
}
