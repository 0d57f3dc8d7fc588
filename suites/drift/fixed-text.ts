import type { TokenLogprobs, TokenOdds } from '../../src/client/types.ts'
import { listAt, numberAt, textAt, valueAt } from '../../src/json.ts'
import { createFiller } from '../../src/pressure/filler.ts'
import { ALTERNATIVES, packPositions } from '../../src/probabilities/positions.ts'
import type { Ask, AskOptions } from './ask.ts'
import { EarlyVerdict } from './early-verdict.ts'
import { createPrompts } from './prompts.ts'
import { checkSound, isRefusal } from './soundness.ts'

const POSITIONS = 12

/**
 * The packed probabilities of a given answer, whatever the model would have said, by vLLM's
 * `prompt_logprobs`. `undefined` on a server without them. It stands in an assistant's turn, since a
 * chat model is not trained to predict the others, and small errors grow there.
 */
export async function scoreFixedText(
  ask: Ask,
  seed: number,
  index: number,
  options: AskOptions,
): Promise<string | undefined> {
  // The filler's first exchange is only a greeting.
  const exchange = createFiller(seed)
    .messages(index + 2)
    .slice(-2)
  const messages = [
    createPrompts(seed).notes,
    ...exchange,
    { role: 'user' as const, content: 'Go on.' },
  ]
  const extraBody = { prompt_logprobs: ALTERNATIVES, return_token_ids: true }
  const reading = await ask(messages, { ...options, tokens: 1, extraBody }).catch((error) => {
    const isSkip = error instanceof EarlyVerdict && error.verdict.outcome === 'skipped'
    if (!isSkip && !isRefusal(error)) throw error
  })
  const tokens = readPromptLogprobs(reading?.body())
  const answer = String(exchange[1]?.content).slice(0, 20)
  const textTo = (end: number): string =>
    tokens
      .slice(0, end)
      .map(({ token }) => token)
      .join('')
  const offset = textTo(tokens.length).lastIndexOf(answer)
  if (offset < 0) return undefined
  const start = tokens.findIndex((_, at) => textTo(at + 1).length > offset)
  return packPositions(checkSound(tokens.slice(start, start + POSITIONS)))
}

/** Chat Completions has them on the body, and `/v1/completions` on its choice. */
function readPromptLogprobs(body: unknown): TokenLogprobs[] {
  const holder = valueAt(body, 'prompt_logprobs') ? body : valueAt(body, 'choices', 0)
  const oddsOf = (entry: unknown): TokenOdds => ({
    token: textAt(entry, 'decoded_token') ?? '',
    logprob: numberAt(entry, 'logprob'),
  })
  return listAt(holder, 'prompt_logprobs').map((byId, at) => ({
    ...oddsOf(valueAt(byId, String(valueAt(holder, 'prompt_token_ids', at)))),
    top: Object.values(byId ?? {}).map(oddsOf),
  }))
}
