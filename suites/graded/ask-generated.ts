import { createMemo } from '../../src/memoize.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { formatCount } from '../../src/text/format.ts'
import { askAndGrade, type Grader, skipIfTooLong } from './ask.ts'
import type { Question } from './dataset.ts'
import { type Density, estimateTokens, probeDensity, sizeAround } from './measure.ts'

/** How far a prompt may be from its length, and how near the search tries to come. */
const [TOLERANCE, AIM] = [0.02, 0.005]
const MAX_ROUNDS = 8
const FIRST_PROBE_CHARACTERS = 1500
const MAX_PROBE_TOKENS = 6000
/** A probe that counts under this share of its estimate was cut by the server. */
const CUT_SHORT = 0.75

/** Makes a question whose haystack has about this many characters. */
export type Build = (characters: number) => Question

export interface Generated extends Grader {
  length: number
  build: Build
  /** Prompts of one kind of text share the probes of a fixed example, whichever of them runs first. */
  kind: { name: string; example: Build }
}

const densities = new WeakMap<Server, ReturnType<typeof createMemo<Density>>>()

/** Sizes a generated prompt to its length by the server's own counts, then asks it. */
export async function askGenerated(context: CaseContext, generated: Generated): Promise<Verdict> {
  const { server } = context
  const { length } = generated
  const tooLong = skipIfTooLong(server, length)
  if (tooLong) return tooLong

  const exact = (await server.tokens.method()) === 'tokenizer'
  const { question, tokens, bare } = await fit(server, generated, exact)
  if (bare && tokens > length * (1 + TOLERANCE)) {
    const message = `the task needs more than ${formatCount(length)} tokens. Give a longer length.`
    return { outcome: 'skipped', message }
  }
  const size = sizeAround(tokens, exact ? 0 : 2 * TOLERANCE)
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
): Promise<{ question: Question; tokens: number; bare: boolean }> {
  const { length, build } = generated
  const density = await densityOf(server, generated)
  const attempt = async (characters: number, count: boolean) => {
    const question = build(characters)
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

function densityOf(server: Server, { length, kind }: Generated): Promise<Density> {
  const memo = densities.get(server) ?? createMemo<Density>()
  densities.set(server, memo)
  return memo(`${kind.name} ${length}`, async () => {
    const rough = await probeDensity(server, kind.example(length).messages, FIRST_PROBE_CHARACTERS)
    const bare = estimateTokens(kind.example(0).messages, rough)
    const { messages } = kind.example(Math.max(0, (length - bare) / rough.perCharacter))
    const probed = Math.min(length * 0.9, MAX_PROBE_TOKENS) / rough.perCharacter
    const fine = await probeDensity(server, messages, probed)
    return fine.perCharacter < rough.perCharacter * CUT_SHORT ? rough : fine
  })
}
