import { InfraError } from '../../src/errors.ts'
import { perRun } from '../../src/memoize.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { unpackPositions } from '../../src/probabilities/positions.ts'
import { describePromptChange } from '../../src/probabilities/prompt-change.ts'
import { estimateShift, type JudgedShift } from '../../src/probabilities/shift.ts'
import type { Verdict } from '../../src/run/case.ts'
import { type Probabilities, probabilitiesSchema } from '../../src/run/sections/probabilities.ts'
import type { Server } from '../../src/server/connect.ts'
import { formatCount, formatLength } from '../../src/text/format.ts'
import { openAsk, type Reading, skip } from './ask.ts'
import { limitOf } from './defaults.ts'
import type { DriftContext } from './definition.ts'
import { prefixOf, sizeAt } from './depth.ts'
import { inTurn, upTo } from './in-turn.ts'
import { judge } from './judge.ts'
import { createPrompts, PROMPT_COUNT } from './prompts.ts'
import { describeFigures, describeMove, NOTHING_TO_COMPARE, recordJudgement } from './report.ts'

const TOKENS = 8
const NOISE_PROMPTS = 6

/** Holds one depth against the baseline's probabilities, or else takes them for later. */
export async function runDepth(wanted: number, context: DriftContext): Promise<Verdict> {
  const { settings, server, baseline } = context
  const kept = readKept(baseline.kept[0])
  const prompts = createPrompts(settings.seed)
  const ask = await openAsk(context)
  const size = await sizeAt(context, prompts, wanted, kept)
  const prefix = prefixOf(settings.seed, prompts, size)
  // A nonce would change the text, so only a mode that the engine has a switch for is followed.
  const { cacheSwitch } = server.engine
  const hasSwitch =
    cacheSwitch === 'cache_salt' || (cacheSwitch !== 'none' && context.cache === 'cold')
  const options = { tokens: TOKENS, cache: hasSwitch ? context.cache : ('shared' as const) }
  const read = (index: number): Promise<Reading> =>
    ask([...prefix, prompts.question(String(wanted), index)], options)

  const readings: Reading[] = []
  const against = async (index: number): Promise<number[]> => {
    const reading = await read(index)
    readings.push(reading)
    return divergences((kept?.replies[index] ?? reading).positions, reading.positions)
  }
  const keep = (noise: number | null): void => {
    const replies = readings.map(({ promptTokens, positions }) => ({ promptTokens, positions }))
    context.probabilities = { ...size, noise, replies }
    context.metrics.klLimit = limitOf(settings)
    baseline.keep(context.probabilities)
    warnOfGaps(context, readings, size.depth)
  }

  if (!kept) {
    const first = await inTurn(upTo(NOISE_PROMPTS), against)
    if (first.flat().length === 0) throw skip(NOTHING_TO_COMPARE)
    const rest = await inTurn(upTo(PROMPT_COUNT).slice(NOISE_PROMPTS), against)
    if (!estimateShift([...first, ...rest])) throw skip(NOTHING_TO_COMPARE)
    const repeats = await inTurn(readings.slice(0, NOISE_PROMPTS), async ({ positions }, index) =>
      divergences(positions, (await read(index)).positions),
    )
    context.metrics.klNoise = estimateShift(repeats)?.kl ?? null
    keep(context.metrics.klNoise)
    if (!baseline.recording) {
      context.warn(
        'no baseline holds probabilities for this depth, so they were only kept for tool-eval compare. Record one with --baseline FILE --update',
      )
    }
    return { outcome: 'pass' }
  }

  const drawn = await judge({
    limit: limitOf(settings),
    prompts: Math.min(PROMPT_COUNT, kept.replies.length),
    draw: (indices) => inTurn(indices, against),
    noise: kept.noise,
  })
  const judgement = recordJudgement(context, drawn)
  keep(null)
  return toVerdict(context, size.depth, judgement, describePromptChange(kept.replies, readings))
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

function warnOfGaps(context: DriftContext, readings: readonly Reading[], depth: number): void {
  const later = readings.flatMap(({ positions }) => unpackPositions(positions).slice(1))
  if (later.every(({ top }) => top.size === 0)) {
    context.warn(
      'only first tokens had real logprobs, as under speculative decoding, so decoding went untested',
    )
  }
  if (readings.some(({ reply }) => reply.reasoning)) {
    context.warn(
      'thinking could not be turned off, so only its opening words were compared, which show less',
    )
  }
  const hits = readings.map(({ reply }) => reply.usage.cachedTokens)
  if (depth > 0 && context.cache !== 'cold' && hits.every((tokens) => tokens === 0)) {
    context.warn(
      'the server reused none of the shared prefix, so each prompt was paid for in full. Turn on prefix caching, or lower --drift-depths',
    )
  }
  const counted = readings[0]?.promptTokens
  if (counted && counted < depth / 2) {
    context.warn(`the server counted only ${formatCount(counted)} tokens, so it may cut prompts`)
  }
}

/** By depth, whether it moved. It only words a message, so a case that runs alone ends the same. */
const movedAt = perRun((_: Server) => new Map<number, boolean>())

function toVerdict(
  context: DriftContext,
  depth: number,
  judgement: JudgedShift,
  promptChange: string | undefined,
): Verdict {
  const known = movedAt(context.server)
  if (judgement.state !== 'unclear') known.set(depth, judgement.state === 'moved')
  const figures = describeFigures(judgement)
  if (judgement.state !== 'moved') {
    if (promptChange) context.warn(`${promptChange}, but the probabilities held`)
    return { outcome: 'pass', message: `${figures}.` }
  }
  if (promptChange) {
    return {
      outcome: 'fail',
      cause: 'changed-prompt',
      fault: 'changed-prompt',
      finding: 'the same text became other tokens',
      message: `${promptChange}. The model reads another prompt, so its numerics cannot be compared.\n  ${figures}. See what that does to tool calls with --suites tool-calls,protocol.`,
    }
  }
  const held = [...known].flatMap(([other, moved]) => (other < depth && !moved ? other : []))
  const where = depth === 0 ? 'on short prompts' : `at ${formatLength(depth)} tokens`
  const upToDepth = Math.max(...held)
  const unchanged =
    held.length === 0
      ? ''
      : upToDepth === 0
        ? ' Short prompts are unchanged.'
        : ` Prompts of up to ${formatLength(upToDepth)} tokens are unchanged.`
  const suites =
    depth === 0 ? 'tool-calls' : `ruler --lengths ${formatLength(depth).replace(/,/g, '')}`
  return {
    outcome: 'fail',
    cause: 'changed-probabilities',
    fault: 'changed-probabilities',
    finding: 'token probabilities that moved from the baseline',
    message: `${where} the probabilities ${describeMove(judgement)}.${unchanged}\n  ${figures}. This shows change, not harm: measure that with --suites ${suites}.`,
  }
}
