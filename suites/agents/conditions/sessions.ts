import type { ChatRequest } from '../../../src/client/types.ts'
import { InfraError } from '../../../src/errors.ts'
import { createMemo, perRun } from '../../../src/memoize.ts'
import { createRandom, type Random } from '../../../src/random.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import type { Server } from '../../../src/server/connect.ts'
import { NO_IMAGES } from '../../docvqa/ask.ts'
import { blame, type Trouble, troubleOfError, withSign } from './attempt.ts'
import { judgeSession, steadyIn } from './judge-session.ts'
import { sendForTime } from './pace.ts'
import { ASK, user } from './questions.ts'
import { toSteps } from './session.ts'
import { draftOf, type RequestTrait } from './traits.ts'

/** No vision model spends less on a page. */
const LEAST_IMAGE_TOKENS = 32

interface Blindness {
  trouble: Trouble
  requests: SentRequest[]
}

const blindnesses = perRun((_: Server) => createMemo<Blindness | undefined>())

/** How the server shows that no image reaches its model: it refuses one, or counts no tokens for it. */
function findBlindness(context: CaseContext): Promise<Blindness | undefined> {
  return blindnesses(context.server)('', async () => {
    const requests: SentRequest[] = []
    const count = async (messages: ChatRequest['messages']): Promise<number | null> => {
      const options = { burst: false, onRequest: (sent: SentRequest) => requests.push(sent) }
      const { reply } = await sendForTime(context, { messages, thinking: 'off' }, 1, options)
      return reply.usage.promptTokens
    }
    const signed = (trouble: Trouble): Blindness => ({
      trouble,
      requests: requests.flatMap((sent, at) => (at > 0 ? withSign({ sent, trouble }) : sent)),
    })
    const without = await count([user(ASK.read())])
    try {
      const counted = await count(draftOf(context, ['image'], createRandom('image')).ending)
      if (without === null || counted === null || counted - without >= LEAST_IMAGE_TOKENS) return
      return signed({
        ...{ outcome: 'fail', cause: 'wrong-behaviour', isServers: true },
        effect: 'The model gets only the text of a request',
        message: `the server drops images: a prompt counts ${without} tokens without one, and ${counted} with it`,
        sign: { is: 'prompt-tokens', min: LEAST_IMAGE_TOKENS, added: true },
      })
    } catch (error) {
      if (!(error instanceof InfraError) || !(error.status || NO_IMAGES.test(error.message)))
        throw error
      return signed(troubleOfError(error))
    }
  })
}

export async function runImages(context: CaseContext): Promise<Verdict> {
  const blindness = await findBlindness(context)
  if (!blindness) return judgeSession(context, toSteps([[['image'], ['tool-image']]]), false)
  if (steadyIn(context)) {
    return blame(context, {
      ...blindness,
      trigger: 'with an image',
      workedBefore: true,
    })
  }
  context.uncovered('images, which the server does not take')
  return { outcome: 'pass' }
}

export const BURST = { least: 20, most: 64 }

/** Twice what the server runs at once, from a few tokens to thousands. */
export function runBurst(context: CaseContext): Promise<Verdict> {
  const width = Math.min(BURST.most, Math.max(BURST.least, 2 * context.server.traffic.width()))
  const mixed: RequestTrait[][] = [['writing'], ['fresh'], ['call'], ['json'], ['fresh', 'call']]
  const steps = Array.from({ length: width }, (_, at) => (at % 3 === 0 && mixed[at / 3]) || [])
  return judgeSession(context, toSteps([steps]), true)
}

/** `undefined` is the plain value of each. */
const DIMENSIONS: (RequestTrait | undefined)[][] = [
  [undefined, 'call', 'calls', 'json', 'scripts', 'image', 'tool-image'],
  [undefined, 'shared', 'fresh', 'turn'],
  [undefined, 'defaults', 'instruct', 'wide'],
  [undefined, 'whole', 'thinks', 'logprobs'],
]
const WAVE = 10
/** A page takes a vision model up to a thousand tokens. */
const ALBUM_WINDOW = 16_384

/** Few rows in which each value of a dimension meets each value of every other, picked greedily. */
export function coverPairs<T>(dimensions: readonly (readonly T[])[], random: Random): T[][] {
  const pairsOf = (row: readonly T[]): string[] =>
    row.flatMap((one, a) => row.slice(a + 1).map((other, b) => `${a} ${one} ${b} ${other}`))
  const all = dimensions.reduce<T[][]>(
    (rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])),
    [[]],
  )
  const candidates = random.shuffle(all).map((row) => ({ row, pairs: pairsOf(row) }))
  const unmet = new Set(candidates.flatMap(({ pairs }) => pairs))
  const rows: T[][] = []
  while (unmet.size > 0) {
    const gains = candidates.map(({ pairs }) => pairs.filter((pair) => unmet.has(pair)).length)
    const best = candidates[gains.indexOf(Math.max(...gains))] as (typeof candidates)[number]
    for (const pair of best.pairs) unmet.delete(pair)
    rows.push(best.row)
  }
  return rows
}

/** Several agents at once: every pair of conditions, in waves from which some clients leave. */
export async function runPairs(context: CaseContext): Promise<Verdict> {
  const isBlind = await findBlindness(context)
  const dimensions = DIMENSIONS.map((values) =>
    values.filter((one) => !isBlind || !one?.includes('image')),
  )
  const rows = coverPairs(dimensions, createRandom(context.settings.seed, 'pairs')).map((row) =>
    row.filter((trait) => trait !== undefined),
  )
  const waves: RequestTrait[][][] = [[['shared']]]
  for (let at = 0; at < rows.length; at += WAVE) {
    waves.push([['leaves-output'], ...rows.slice(at, at + WAVE), ['leaves-prefill']])
  }
  const hasRoom = !isBlind && (context.server.facts.contextSize ?? 0) >= ALBUM_WINDOW
  waves.push([['edges'], ['choices'], ['uncounted'], ...(hasRoom ? [['album' as const]] : [])])
  return judgeSession(context, toSteps(waves), true)
}
