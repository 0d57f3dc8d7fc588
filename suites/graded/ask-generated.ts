import { createMemo, perRun } from '../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { formatCount } from '../../src/text/format.ts'
import { askAndGrade, type Grader, skipIfTooLong } from './ask.ts'
import type { GradedQuestion } from './dataset.ts'
import { type Density, estimateTokens, probeDensity, sizeAround } from './measure.ts'

/** How far a prompt may be from its length, and how near the search tries to come. */
const [TOLERANCE, AIM] = [0.02, 0.005]
const MAX_ROUNDS = 8
const FIRST_PROBE_CHARACTERS = 1500
const MAX_PROBE_TOKENS = 8000
/** Up to this length, prompts of one kind differ by more than the tolerance, and cost little to count. */
const ALWAYS_COUNTED = 2048
/** A probe that counts under this share of its estimate was cut by the server. */
const CUT_SHORT = 0.75

export interface Generated extends Grader {
  length: number
  sample: number
  /** Makes a sample's question, with a haystack of about this many characters. */
  build(sample: number, characters: number): GradedQuestion
  /** Prompts of one kind of text share the probes of a fixed sample, whichever of them runs first. */
  kind: { name: string; sample: number }
}

const densities = perRun((_: Server) => createMemo<Density>())

/** Sizes a generated prompt to its length by the server's own counts, then asks it. */
export async function askGenerated(context: CaseContext, generated: Generated): Promise<Verdict> {
  const { server } = context
  const { length } = generated
  const tooLong = skipIfTooLong(server, length)
  if (tooLong) return tooLong

  const exact = length <= ALWAYS_COUNTED || (await server.tokens.method()) === 'tokenizer'
  const { question, tokens, bare } = await fit(server, generated, exact)
  if (bare && tokens > length * (1 + TOLERANCE)) {
    const message = `the task needs more than ${formatCount(length)} tokens. Give a longer length.`
    return { outcome: 'skipped', message }
  }
  // An estimate that missed must not be taken for a prompt that the server cut.
  const size = exact ? sizeAround(tokens, 0) : { least: tokens * 0.9, most: tokens * 1.03 }
  context.metrics.targetPromptTokens = length
  return askAndGrade(context, { ...generated, question, size }, (counted) => {
    if (counted !== null && Math.abs(counted - length) > length * TOLERANCE) {
      context.warn(`the prompt counted ${formatCount(counted)} tokens, not ${formatCount(length)}`)
    }
  })
}

async function fit(
  server: Server,
  generated: Generated,
  exact: boolean,
): Promise<{ question: GradedQuestion; tokens: number; bare: boolean }> {
  const { length, sample, build } = generated
  const density = await densityOf(server, generated)
  const attempt = async (characters: number, count: boolean) => {
    const question = build(sample, characters)
    const { messages } = question
    const tokens = count
      ? await server.tokens.count({ messages })
      : estimateTokens(messages, density)
    return { question, tokens, bare: characters === 0, miss: Math.abs(tokens - length) }
  }
  const correct = (characters: number, tokens: number): number =>
    Math.max(0, Math.round(characters + (length - tokens) / density.perCharacter))

  // The estimate allows for the text around the haystack, so the first count is usually the last.
  let characters = correct(0, (await attempt(0, false)).tokens)
  let latest = await attempt(characters, exact)
  let best = latest
  for (let round = 1; round < MAX_ROUNDS && best.miss > length * AIM; round++) {
    const next = correct(characters, latest.tokens)
    if (next === characters) break
    characters = next
    latest = await attempt(characters, exact)
    if (latest.miss <= best.miss) best = latest
  }
  return best
}

function densityOf(server: Server, { length, kind, build }: Generated): Promise<Density> {
  const example = (characters: number) => build(kind.sample, characters).messages
  return densities(server)(`${kind.name} ${kind.sample} ${length}`, async () => {
    const rough = await probeDensity(server, example(length), FIRST_PROBE_CHARACTERS)
    const refine = async (density: Density, tokens: number): Promise<Density> => {
      const bare = estimateTokens(example(0), density)
      const messages = example(Math.max(0, (tokens - bare) / density.perCharacter))
      const fine = await probeDensity(server, messages, MAX_PROBE_TOKENS / density.perCharacter)
      return fine.perCharacter < rough.perCharacter * CUT_SHORT ? density : fine
    }
    // A short prompt is probed whole, so a first probe stays clear of the window's end.
    return refine(length > MAX_PROBE_TOKENS ? rough : await refine(rough, length / 2), length)
  })
}
