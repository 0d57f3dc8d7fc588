import { type Defect, isModelCause } from '../../src/causes.ts'
import type { CacheMode } from '../../src/client/cache-mode.ts'
import type { ChatRequest, Exchange, Message, Usage } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { refuseTruncatedPrompt } from '../../src/pressure/check-size.ts'
import { createOutputBudget } from '../../src/pressure/output-budget.ts'
import { createRandom } from '../../src/random.ts'
import type { CaseContext, CaseSpec } from '../../src/run/case.ts'
import type { SentRequest } from '../../src/run/request-log.ts'
import type { Sign } from '../../src/run/sign.ts'
import { holdConversation } from '../../src/scenario/hold-conversation.ts'
import { cacheBlockOf } from '../../src/server/cache-block.ts'
import { sharedLength, sizeLongPrompt } from './long-prompt.ts'
import {
  type CodeProbe,
  findFlood,
  gravest,
  judgeProbe,
  SHORT_REPLY,
  SHORT_REPLY_TOKENS,
} from './probe.ts'
import { ASK, briefing, drawCode, TOOLS } from './warehouse.ts'

export interface ProbeReply {
  probe: CodeProbe
  defect: Defect | undefined
  usage: Usage
  sent: SentRequest | undefined
}

/** One long opening, with the probes and the traffic that share it. */
export interface LongPrefix {
  tokens: number
  probes: CodeProbe[]
  ask(probe: CodeProbe, cache: CacheMode): Promise<ProbeReply>
  /** Agent-like conversations that branch off the prefix, and one request that extends it far. */
  sendTraffic(cache: CacheMode): Promise<void>
  /** Leaves `repro` a probe that failed, after the traffic or else after itself. */
  leaveRepro(seen: readonly ProbeReply[], after: 'traffic' | 'itself'): void
  /** Of every reply so far. */
  floods: Defect[]
}

const PREFIX_TOKENS = 14_500
const CONVERSATIONS = 3
const PADDING_CHARACTERS = 8192
const PADDED_REPLY_TOKENS = 64
/** A cold probe, twelve warm ones before and after, the conversations and the padded request. */
const REQUESTS = 1 + 24 + 4 * CONVERSATIONS + 1

export const costOfPrefix = (window?: number): Pick<CaseSpec, 'prefill' | 'output'> => ({
  prefill: {
    tokens: sharedLength(PREFIX_TOKENS, window, null) + PADDING_CHARACTERS / 4,
    requests: REQUESTS,
  },
  output: { tokens: REQUESTS * SHORT_REPLY_TOKENS },
})

export async function buildLongPrefix(context: CaseContext): Promise<LongPrefix> {
  const { server, settings, signal } = context
  const random = createRandom(settings.seed, 'warm-cache')
  const draw = (): string => drawCode(random)
  const shelves = { A: draw(), B: draw(), C: draw(), D: draw() }
  const [first, second] = [draw(), draw()]
  const system = briefing(shelves)
  const requestOf = (before: Message[], content: string): ChatRequest => ({
    ...SHORT_REPLY,
    messages: [...before, { role: 'user', content }],
    tools: TOOLS.map((tool) => tool.spec()),
  })
  const sample = requestOf([system], ASK.lookUp(first))
  const block = await cacheBlockOf(server, signal)
  const length = sharedLength(PREFIX_TOKENS, server.facts.contextSize, block)
  const { filler, tokens } = await sizeLongPrompt(context, sample, length)
  const opening = [system, ...filler]
  const floods: Defect[] = []

  const traffic: SentRequest[] = []

  async function send(request: ChatRequest, cache: CacheMode, log = traffic): Promise<Exchange> {
    const exchange = await context.send(request, { cache, onRequest: (sent) => log.push(sent) })
    refuseTruncatedPrompt(tokens, exchange.reply.usage.promptTokens)
    const flood = findFlood(exchange)
    if (flood) floods.push(flood)
    return exchange
  }

  async function converse(cache: CacheMode): Promise<void> {
    const budget = createOutputBudget(server, tokens + PADDED_REPLY_TOKENS)
    const user = [ASK.lookUp(draw()), ASK.lookUp(draw())]
    await holdConversation({ opening, user, tools: TOOLS, maxTurns: 3 }, async (request) => {
      const exchange = await send(
        { ...request, ...SHORT_REPLY, maxTokens: budget.next(request) },
        cache,
      )
      budget.spent(exchange.reply.usage)
      return exchange
    }).catch((error: unknown) => {
      // A small window ends a conversation early, and what was sent is still traffic.
      if (!(error instanceof InfraError && error.code === 'context-overflow')) throw error
    })
  }

  function paddedRequest(): ChatRequest {
    const room = (server.facts.contextSize ?? Number.POSITIVE_INFINITY) - tokens
    const characters = Math.min(PADDING_CHARACTERS, 2 * (room - 4 * PADDED_REPLY_TOKENS))
    const notes = filler.map(({ content }) => content).join(' ')
    const content = `Notes: ${notes.slice(0, Math.max(0, characters))}\n\n${ASK.lookUp(first)}`
    return { ...requestOf(opening, content), maxTokens: PADDED_REPLY_TOKENS }
  }

  // Four of the six need the tools, and four need a fact from the far end of the prefix.
  const questions: [string, string, CodeProbe['within']][] = [
    [ASK.lookUp(first), first, 'call'],
    [ASK.recall('A'), shelves.A, 'text'],
    [ASK.lookUpShelf('B'), shelves.B, 'call'],
    [ASK.lookUp(second), second, 'call'],
    [ASK.recall('C'), shelves.C, 'text'],
    [ASK.lookUpShelf('D'), shelves.D, 'call'],
  ]
  return {
    tokens,
    floods,
    probes: questions.map(([text, code, within]) => ({
      code,
      within,
      request: requestOf(opening, text),
    })),
    async ask(probe, cache) {
      const maxTokens = createOutputBudget(server, tokens + PADDED_REPLY_TOKENS).next(probe.request)
      const log: SentRequest[] = []
      const exchange = await send({ ...probe.request, maxTokens }, cache, log)
      return {
        probe,
        defect: judgeProbe(probe, exchange),
        usage: exchange.reply.usage,
        sent: log.at(-1),
      }
    },
    leaveRepro(seen, after) {
      const worst = gravest(seen.map(({ defect }) => defect))
      const { probe, sent } = seen.find(({ defect }) => defect === worst) ?? {}
      if (!worst || !probe || !sent) return
      const tries = seen.filter((one) => one.probe === probe)
      const signs: Sign[] = [
        { is: 'defect', kind: worst.cause },
        ...(isModelCause(worst.cause) ? [{ is: 'lacks' as const, texts: [probe.code] }] : []),
      ]
      context.leaveRepro({
        requests: [...(after === 'traffic' ? traffic : [sent]), { ...sent, signs }],
        // Two tries of one probe would overstate it, so the other probes have a say.
        rate: Math.min(
          ...[tries, seen].map((some) => some.filter(({ defect }) => defect).length / some.length),
        ),
      })
    },
    async sendTraffic(cache) {
      for (let count = 0; count < CONVERSATIONS; count++) await converse(cache)
      await send(paddedRequest(), cache)
    },
  }
}
