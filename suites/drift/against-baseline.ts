import type { Message } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { replyDivergences } from '../../src/probabilities/divergence.ts'
import { unpackPositions } from '../../src/probabilities/positions.ts'
import { describePromptChange, differsByDate } from '../../src/probabilities/prompt-change.ts'
import { estimateShift } from '../../src/probabilities/shift.ts'
import type { CaseSpec, Verdict } from '../../src/run/case.ts'
import { type Probabilities, probabilitiesSchema } from '../../src/run/sections/probabilities.ts'
import { cacheBlockOf } from '../../src/server/cache-block.ts'
import { formatCount } from '../../src/text/format.ts'
import { openAsk, type ScoredReply } from './ask.ts'
import { limitOf } from './defaults.ts'
import type { DriftContext, DriftSettings } from './definition.ts'
import { NEARLY, prefixOf, promptTokensAt, type Size, sizeAt, windowFor } from './depth.ts'
import { toVerdict } from './depth-verdict.ts'
import { skip, skipByChance } from './early-verdict.ts'
import { scoreFixedText } from './fixed-text.ts'
import { inTurn, upTo } from './in-turn.ts'
import { drawUntilClear, FIRST_DRAW } from './judge.ts'
import { mannerOf } from './manner.ts'
import { allowForNoiseNow, batchNoiseOf, repeatNoise } from './noise.ts'
import { createPrompts, PROMPT_COUNT } from './prompts.ts'
import { describeFigures, NOTHING_TO_COMPARE, recordJudgement } from './report.ts'
import { canReplay, readTemplate, writesToday } from './template.ts'
import { createWitness } from './witness.ts'

const TOKENS = 6
/** The question, and what the prefix holds past a common cache block. */
const UNCACHED_TOKENS = 350

/** Against a baseline, a depth that has not moved is cleared by its first draw of questions. */
export function costAt(
  depth: number,
  settings: DriftSettings,
): Pick<CaseSpec, 'prefill' | 'output'> {
  const { contextSize = Number.POSITIVE_INFINITY, baseline, update } = settings
  if (contextSize < depth * NEARLY) return { prefill: { tokens: 0 }, output: { tokens: 0 } }
  const requests = baseline && !update ? FIRST_DRAW : PROMPT_COUNT + 2
  const tokens = Math.max(100, promptTokensAt(Math.min(depth, contextSize)))
  const own = Math.min(tokens, UNCACHED_TOKENS)
  return {
    prefill: { tokens, prefix: 'notes', own, requests },
    output: { tokens: requests * TOKENS },
  }
}

/** Holds one depth against the baseline's probabilities, or else takes them for later. */
export async function runDepth(wanted: number, context: DriftContext): Promise<Verdict> {
  const kept = readKept(context.baseline.kept[0])
  await mannerOf(context)
  context.metrics.klLimit = limitOf(context.settings)
  return kept ? holdAgainst(kept, wanted, context) : takeProbabilities(wanted, context)
}

function promptsOf(
  { settings }: DriftContext,
  wanted: number,
  exchanges: number,
): (index: number) => Message[] {
  const prompts = createPrompts(settings.seed)
  const prefix = prefixOf(settings.seed, exchanges)
  return (index) => [...prefix, prompts.question(String(wanted), index)]
}

/** Gives the reply to each of a depth's questions by its index. */
async function openQuestions(
  context: DriftContext,
  wanted: number,
  { exchanges, template, scoresText }: Size & { template?: string; scoresText: boolean },
): Promise<(index: number) => Promise<ScoredReply>> {
  const { settings, server } = context
  const ask = await openAsk(context)
  const promptAt = promptsOf(context, wanted, exchanges)
  // A nonce would change the text, so only a mode that the engine has a switch for is followed.
  const { cacheSwitch } = server.engine
  const hasSwitch =
    cacheSwitch === 'cache_salt' || (cacheSwitch !== 'none' && context.cache === 'cold')
  const options = {
    tokens: TOKENS,
    cache: hasSwitch ? context.cache : ('shared' as const),
    template,
  }
  let canScore = scoresText
  return async (index) => {
    const reading = await ask(promptAt(index), options)
    const fixed = canScore ? await scoreFixedText(ask, settings.seed, index, options) : undefined
    canScore = fixed !== undefined
    return { ...reading, fixed }
  }
}

const toReplies = (readings: readonly ScoredReply[]): Probabilities['replies'] =>
  readings.map(({ promptTokens, positions, fixed }) => ({ promptTokens, positions, fixed }))

async function takeProbabilities(wanted: number, context: DriftContext): Promise<Verdict> {
  const { server, signal, baseline } = context
  const size = await sizeAt(context, wanted)
  const template = await readTemplate(context)
  // Scoring a text reads no cache and computes every position's logits, so only short prompts do.
  const scoresText = wanted === 0 && (await mannerOf(context)).opensAlike === true
  const read = await openQuestions(context, wanted, { ...size, scoresText })
  const measured = (readings: readonly ScoredReply[]): number[][] =>
    readings.map((reading) => replyDivergences(reading, reading))

  const readings = await inTurn(upTo(FIRST_DRAW), read)
  if (measured(readings).flat().length === 0) throw skip(NOTHING_TO_COMPARE)
  // Under one block, each further question costs the whole prefix, and deeper cases show as much.
  const block = wanted > 0 ? await cacheBlockOf(server, signal) : null
  const isEnough = size.depth < (block ?? 0) && estimateShift(measured(readings))
  if (!isEnough) readings.push(...(await inTurn(upTo(PROMPT_COUNT).slice(FIRST_DRAW), read)))
  if (!estimateShift(measured(readings))) throw skip(NOTHING_TO_COMPARE)

  const noise = await repeatNoise(readings, read)
  const batchNoise = baseline.recording ? await batchNoiseOf(context) : undefined
  context.metrics.klNoise = noise
  context.probabilities = { ...size, noise, batchNoise, template, replies: toReplies(readings) }
  baseline.keep(context.probabilities)
  await warnOfGaps(context, readings, size.depth)
  if (!baseline.recording) {
    context.warn(
      'no baseline holds probabilities for this depth, so they were only kept for tool-eval compare. Record one with --baseline FILE --update',
    )
  }
  return { outcome: 'pass' }
}

async function holdAgainst(
  kept: Probabilities,
  wanted: number,
  context: DriftContext,
): Promise<Verdict> {
  const { depth, exchanges, replies } = kept
  const longest = Math.max(...replies.map(({ promptTokens }) => promptTokens ?? depth * NEARLY))
  windowFor(context, depth, longest + TOKENS)
  const today = await readTemplate(context)
  const isReplayed =
    differsByDate(kept.template, today) &&
    (await canReplay(context, kept, promptsOf(context, wanted, exchanges)(0)))
  const template = isReplayed ? kept.template : today
  if (isReplayed) context.note("The chat template writes the date, so the baseline's is sent.")
  const read = await openQuestions(context, wanted, {
    ...kept,
    template: isReplayed ? template : undefined,
    scoresText: replies.some(({ fixed }) => fixed),
  })

  const readings: ScoredReply[] = []
  const witness = createWitness(context)
  const limit = limitOf(context.settings)
  const drawn = await drawUntilClear({
    allowance: { limit, noise: kept.noise },
    prompts: Math.min(PROMPT_COUNT, replies.length),
    draw: (indices) =>
      inTurn(indices, async (index) => {
        const reading = await read(index)
        readings.push(reading)
        witness(replies[index], reading)
        return replyDivergences(replies[index], reading)
      }),
    allowForNoise: (shift) =>
      allowForNoiseNow(context, kept, shift, () => repeatNoise(readings, read)),
  })
  const judgement = recordJudgement(context, drawn, limit)
  const now = { depth, exchanges, noise: null, template, replies: toReplies(readings) }
  context.probabilities = now
  await warnOfGaps(context, readings, depth)

  if (judgement.state === 'moved') {
    if (kept.template ? differsByDate(kept.template, template) : writesToday(template)) {
      throw skipByChance(
        `the chat template writes the day's date, and the baseline's could not be sent, so the numerics were not compared. ${kept.template ? 'Pin the date in the template.' : 'Record the baseline again with --update.'}`,
      )
    }
    // For `accept`. Where nothing moved the baseline stays, or small changes could add up unseen.
    context.baseline.keep({ ...now, noise: kept.noise, batchNoise: kept.batchNoise })
    context.baseline.regressed(`its probabilities moved: ${describeFigures(judgement)}`)
  }
  return toVerdict(context, depth, judgement, describePromptChange(kept, now))
}

function readKept(kept: unknown): Probabilities | undefined {
  if (kept === undefined) return undefined
  const { data } = probabilitiesSchema.safeParse(kept)
  if (data) return data
  throw new InfraError(
    'harness-error',
    "the baseline's token probabilities cannot be read. Restore the file, or record it again with --update.",
  )
}

async function warnOfGaps(
  context: DriftContext,
  readings: readonly ScoredReply[],
  depth: number,
): Promise<void> {
  const { server, signal } = context
  const later = readings.flatMap(({ positions }) => unpackPositions(positions).slice(1))
  if (later.every(({ top }) => top.size === 0)) {
    context.warn(
      'only first tokens had real logprobs, as under speculative decoding, so decoding went untested',
    )
  }
  const hits = readings.map(({ reply }) => reply.usage.cachedTokens)
  const hasNoHit = depth > 0 && context.cache !== 'cold' && hits.every((tokens) => tokens === 0)
  if (hasNoHit && depth > ((await cacheBlockOf(server, signal)) ?? 0)) {
    context.warn(
      'the server reused none of the shared prefix, so each prompt was paid for in full. Turn on prefix caching, or lower --drift-depths',
    )
  }
  const counted = readings[0]?.promptTokens
  if (counted && counted < depth / 2) {
    context.warn(`the server counted only ${formatCount(counted)} tokens, so it may cut prompts`)
  }
}
