import { allEnded } from '../all-ended.ts'
import { findDefect } from '../client/defects.ts'
import type { ChatRequest, Exchange, Message } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { groupBy } from '../group-by.ts'
import { sizerFor } from '../pressure/fill.ts'
import { createFiller } from '../pressure/filler.ts'
import { createRandom } from '../random.ts'
import type { CaseContext, CaseSpec, Verdict } from '../run/case.ts'
import { checkServes } from '../run/check-serves.ts'
import type { Run } from '../run/open-run.ts'
import { toCase } from '../run/plan.ts'
import { type Conditions, DEEP_TOKENS } from '../run/reply-conditions.ts'
import type { CaseResult } from '../run/result.ts'
import { cacheBlockOf, lastBlockEnd } from '../server/cache-block.ts'
import { gradeProbe, probeRequest } from './probe.ts'
import { WRONG_VALUE } from './tally.ts'

/** One small request, with the size of its prompt. By default that is what its conditions need. */
export interface Probe {
  conditions: Conditions
  tokens?: number
}

/** What stands for the suite in the id of a round. */
export const FOLLOW_UP_SUITE = 'follow-up'
/** Enough for a hit in the largest blocks known, of 4,176 tokens. */
export const CACHED_TOKENS = 4800
export const DEEP_PROBE_TOKENS = 9600
/** The question, and with it the end of the shared prefix, comes this far after a block's end. */
const PAST_BLOCK = 64
/** What the window must hold besides the prompt. */
export const PROBE_ROOM = 1024
/** A hybrid model keeps a prefix only once a second request has branched off it. */
const LEADERS = 2
const CHARACTERS_PER_TOKEN = 4

/** Sends one round of probes, and gives the result that the run keeps of it. */
export type Prober = (probes: readonly Probe[]) => Promise<CaseResult>

interface ProbeRound {
  /** By prompt size: how many probes have gone ahead to cache it. */
  led: Map<number, number>
  /** Tells this round's codes from those of every other, in any shard. */
  key: (string | number)[]
  uncounted: Pick<Run, 'server' | 'signal'>
}

export function createProber(run: Run): Prober {
  const led = new Map<number, number>()
  return (probes) => {
    const round = run.followUps.length + 1
    const spec: CaseSpec = {
      scenario: `round-${round}`,
      title: 'small requests that measure how often a defect comes',
      revision: '1',
      run: (context) =>
        sendRound(probes, context, { led, key: [run.cases[0]?.id ?? '', round], uncounted: run }),
      relabel({ conditions, defects }, { request, reply }) {
        const graded = gradeProbe(request, reply)
        if (!graded) return { conditions, defects }
        const isWrong = !graded.isRight && !findDefect({ request, reply })
        // Their prefix is cut to the cache's blocks, so all but a cold one is taken for a hit.
        const cache = conditions.cache ?? (reply.usage.cachedTokens === null ? 'cached' : undefined)
        return {
          conditions: { ...conditions, cache, answer: graded.answer },
          defects: isWrong ? [...defects, WRONG_VALUE] : defects,
        }
      },
    }
    return run.followUp(toCase(FOLLOW_UP_SUITE, spec, 1))
  }
}

function tokensOf({ conditions: { depth, cache }, tokens }: Probe): number {
  return tokens ?? (depth === 'deep' ? DEEP_PROBE_TOKENS : cache === 'cold' ? 0 : CACHED_TOKENS)
}

async function fillerOf(tokens: number, context: CaseContext): Promise<Message[]> {
  if (tokens === 0) return []
  const { server, settings, signal } = context
  const block = await cacheBlockOf(server, signal)
  const fitted = Math.min(tokens, (server.facts.contextSize ?? Infinity) - PROBE_ROOM)
  const end = lastBlockEnd(fitted, block)
  const isEnough = end > 0 && (end >= DEEP_TOKENS || fitted < DEEP_TOKENS)
  const sample = probeRequest({}, [], createRandom('sample'))
  const wanted = (isEnough ? end : fitted) + PAST_BLOCK
  try {
    return (await sizerFor(server, settings.seed).toTokens(sample, wanted)).messages()
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    // A server that counts no tokens still gets its probes, of about the right size.
    const filler = createFiller(settings.seed)
    return filler.messages(filler.exchangesWithin(wanted * CHARACTERS_PER_TOKEN))
  }
}

async function sendRound(
  probes: readonly Probe[],
  context: CaseContext,
  { led, key, uncounted }: ProbeRound,
): Promise<Verdict> {
  const random = createRandom(context.settings.seed, 'follow-up', ...key)
  const leaders: (() => Promise<void>)[] = []
  const [together, alone] = [[...leaders], [...leaders]]
  let verdict: Verdict = { outcome: 'pass' }

  async function ask(request: ChatRequest, isCold: boolean): Promise<void> {
    const judge = (exchange: Exchange): void => {
      const defect = findDefect(exchange)
      if (defect && verdict.outcome === 'pass') verdict = { outcome: 'fail', ...defect }
    }
    try {
      judge(await context.send(request, isCold ? { cache: 'cold' } : {}))
    } catch (error) {
      if (!(error instanceof InfraError)) throw error
      // A server may refuse one way of asking, which is no outage.
      await checkServes(uncounted)
      context.warn(`one of its requests got no reply: ${error.message}`)
    }
  }

  for (const [tokens, alike] of [...groupBy(probes, tokensOf)].sort(([a], [b]) => a - b)) {
    const filler = await fillerOf(tokens, context)
    for (const { conditions } of alike) {
      const request = probeRequest(conditions, filler, random)
      const isCold = conditions.cache === 'cold'
      const leads = !isCold && (led.get(tokens) ?? 0) < LEADERS
      if (leads) led.set(tokens, (led.get(tokens) ?? 0) + 1)
      const turn = leads ? leaders : conditions.batch === 'alone' ? alone : together
      turn.push(() => ask(request, isCold))
    }
  }
  for (const send of leaders) await send()
  await allEnded(together.map((send) => send()))
  for (const send of alone) await send()
  return verdict
}
