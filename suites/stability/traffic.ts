import { allEnded } from '../../src/all-ended.ts'
import type { Defect } from '../../src/causes.ts'
import { BRIEF_THINKING_TOKENS } from '../../src/client/thinking-switch.ts'
import type { ChatRequest, Message } from '../../src/client/types.ts'
import { refuseTruncatedPrompt } from '../../src/pressure/check-size.ts'
import { createRandom, type Random } from '../../src/random.ts'
import type { CaseContext, CaseSpec } from '../../src/run/case.ts'
import { holdConversation } from '../../src/scenario/hold-conversation.ts'
import { formatCount } from '../../src/text/format.ts'
import { sizeLongPrompt } from './long-prompt.ts'
import { judgeProbe } from './probe.ts'
import { ASK, drawCode, TOOLS } from './warehouse.ts'
import type { Labelled } from './watch.ts'

/** One piece of a soak. It is load and not a test of the model, so a wrong answer is no defect. */
export interface SoakStep
  extends Labelled,
    Pick<CaseSpec, 'prefill' | 'output' | 'alone' | 'private'> {
  /** How many it sends, when the model does as it is asked. */
  requests: number
  /** Changes whenever what it sends does. */
  content: unknown
  run(context: CaseContext): Promise<Defect | undefined>
}

interface TrafficKind {
  title: string
  requests: number
  /** What each of its replies takes, besides thinking. */
  replyTokens: number
  prefill?: CaseSpec['prefill']
  run(context: CaseContext, random: Random): Promise<Defect | undefined>
}

/** Some kernels go wrong only past a KV length of 8,192. */
const LONG_TOKENS = 9000
const SHORT_TOKENS = 60
const MAX_REPLY_TOKENS = 256
const AT_ONCE = 4
const OVERLAP_ROUNDS = 3
const EVENTS_BEFORE_CANCEL = 3
/** A gateway that buffers the stream makes us pay for all of it. */
const CANCELLED_TOKENS = 96

function chat({ server }: CaseContext, content: string, before: Message[] = []): ChatRequest {
  const maxTokens = Math.min(server.maxTokens, MAX_REPLY_TOKENS)
  return { messages: [...before, { role: 'user', content }], maxTokens }
}

const short: TrafficKind = {
  title: 'a short chat',
  replyTokens: 20,
  requests: 1,
  async run(context, random) {
    await context.send(chat(context, ASK.describe(random, random.int(2, 4))))
    return undefined
  },
}

const tools: TrafficKind = {
  title: 'a tool call and its result',
  replyTokens: 10,
  requests: 2,
  async run({ send }, random) {
    const user = [ASK.lookUp(drawCode(random))]
    await holdConversation({ opening: [], user, tools: TOOLS, maxTurns: 2 }, send)
    return undefined
  },
}

const long = (fresh: boolean): TrafficKind => ({
  title: fresh ? 'a long prompt that is new' : 'a long prompt on a shared prefix',
  replyTokens: 2,
  requests: 1,
  prefill: { tokens: LONG_TOKENS, prefix: fresh ? undefined : 'shared' },
  async run(context, random) {
    const opening = (code: string): Message => ({ role: 'system', content: `Session ${code}.` })
    const sample = chat(context, ASK.echo('100000'), [opening('100000')])
    const { filler, tokens } = await sizeLongPrompt(context, sample, LONG_TOKENS)
    if (tokens <= 8192) {
      context.warn(`the window keeps long prompts to ${formatCount(tokens)} tokens, under 8K`)
    }
    const before = [opening(fresh ? drawCode(random) : '100000'), ...filler]
    const { reply } = await context.send(chat(context, ASK.echo(drawCode(random)), before))
    refuseTruncatedPrompt(tokens, reply.usage.promptTokens)
    return undefined
  },
})

const concurrent: TrafficKind = {
  title: `${AT_ONCE} requests at once`,
  replyTokens: 2,
  requests: AT_ONCE,
  async run(context, random) {
    const codes = [...new Set(Array.from({ length: AT_ONCE }, () => drawCode(random)))]
    const ask = async (code: string): Promise<Defect | undefined> => {
      const request = chat(context, ASK.echo(code))
      return judgeProbe(
        { request, code, within: 'text' },
        await context.send(request, { burst: true }),
      )
    }
    async function askTogether(): Promise<Defect[]> {
      return (await allEnded(codes.map(ask))).filter((defect) => defect !== undefined)
    }
    // Chance is ruled out by rounds in which half go wrong together, and none goes wrong alone.
    let defects: Defect[] = []
    for (let round = 0; round < OVERLAP_ROUNDS; round++) {
      defects = await askTogether()
      if (defects.length < codes.length / 2) return undefined
      for (const code of codes) if (await ask(code)) return undefined
    }
    const { cause, message } = defects[0] as Defect
    return { cause, message: `requests that pass alone fail when they overlap: ${message}` }
  },
}

const cancelled: TrafficKind = {
  title: 'a stream that is cancelled midway',
  replyTokens: 20,
  requests: 1,
  async run(context, random) {
    const stop = new AbortController()
    let events = 0
    const onOutput = (): void => {
      if (++events === EVENTS_BEFORE_CANCEL) stop.abort()
    }
    const request = {
      ...chat(context, ASK.describe(random, 30)),
      stream: true,
      maxTokens: CANCELLED_TOKENS,
    }
    await context.send(request, { signal: stop.signal, onOutput }).catch((error: unknown) => {
      if (!stop.signal.aborted) throw error
    })
    return undefined
  },
}

/** Each round of this many steps has every kind, and a canary follows it. */
export const STEPS_PER_ROUND = 8

/** Step `number`, from 1, of an endless stream. A timed soak has one stream for each stretch. */
export function trafficStep(seed: number, number: number, stretch?: number): SoakStep {
  const round = Math.floor((number - 1) / STEPS_PER_ROUND)
  const kinds = [short, short, short, tools, tools, long(round % 2 === 0), concurrent, cancelled]
  const order = createRandom(seed, 'soak-round', stretch ?? 0, round).shuffle(kinds)
  const kind = order[(number - 1) % STEPS_PER_ROUND] as TrafficKind
  const { title, requests, replyTokens, prefill, run } = kind
  const scenario = `soak-${stretch === undefined ? '' : `${stretch}.`}${number}`
  // Its controls must be alone to mean anything, and once is enough to show that.
  const isAlone = kind === concurrent && round === 0
  // A long soak is to be like real traffic, so every other round thinks as the user's own does.
  const thinksFreely = round % 2 === 1
  const restraint = thinksFreely
    ? {}
    : ({ thinking: 'brief', answerTokens: MAX_REPLY_TOKENS } as const)
  return {
    scenario,
    title,
    requests,
    content: title,
    alone: isAlone || undefined,
    prefill: prefill ?? { tokens: SHORT_TOKENS, requests },
    output: thinksFreely
      ? { tokens: requests * replyTokens, thoughts: requests }
      : { tokens: requests * (replyTokens + BRIEF_THINKING_TOKENS) },
    async run(context) {
      const send: CaseContext['send'] = (request, options) =>
        context.send({ ...request, ...restraint }, options)
      // A stale reply is known by its code, and the last one may have been another suite's.
      if (isAlone)
        await send(chat(context, ASK.echo(drawCode(createRandom(seed, scenario, 'lead')))))
      return run({ ...context, send }, createRandom(seed, scenario))
    },
  }
}
