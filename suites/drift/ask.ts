import type { CacheMode } from '../../src/client/cache-mode.ts'
import type { Message, Reply } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { tryParseJson } from '../../src/json.ts'
import { packPositions } from '../../src/probabilities/positions.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { SentRequest } from '../../src/run/request-log.ts'
import type { PackedReply } from '../../src/run/sections/probabilities.ts'
import { EarlyVerdict } from './early-verdict.ts'
import { findManner, mannerOf, toRequest } from './manner.ts'
import { rawPromptFormat } from './raw-prompt.ts'
import { checkSound, explainError } from './soundness.ts'

export interface ScoredReply extends PackedReply {
  reply: Reply
  sent?: SentRequest
  /** The whole response, for the fields that only some engines have. */
  body(): unknown
}

export interface AskOptions {
  /** How many tokens are to show something. A stock opening comes on top. */
  tokens: number
  cache: CacheMode
  /** It overlaps others on purpose, whatever the run's width. */
  burst?: boolean
  /** Writes the prompt as this template did, and not as the server's own does now. */
  template?: string
  extraBody?: Record<string, unknown>
}

export type Ask = (messages: Message[], options: AskOptions) => Promise<ScoredReply>

/** Takes gpt-oss past its three header tokens, "The user asks", and a quote of the question. */
const OPENING_TOKENS = 20

export async function openAsk(context: CaseContext): Promise<Ask> {
  const manner = await mannerOf(context)
  return async (messages, { tokens: wanted, cache, burst, template, extraBody }) => {
    // One token is asked for only to have a prompt read.
    const tokens = manner.opensAlike && wanted > 1 ? wanted + OPENING_TOKENS : wanted
    const request = toRequest(context, manner, { messages, tokens, extraBody })
    const format = template ? rawPromptFormat(template) : undefined
    let text = ''
    let sent: SentRequest | undefined
    const { reply } = await context
      .send(request, {
        cache,
        burst,
        format,
        onRaw: (piece) => (text += piece),
        onRequest: (own) => (sent = own),
      })
      .catch(explainError)
    const logprobs = checkSound(reply.logprobs ?? [])
    if (logprobs.length === 0) await findManner(context).catch(explainError).catch(refuseLoss)
    const positions = packPositions(logprobs)
    return {
      reply,
      sent,
      positions,
      promptTokens: reply.usage.promptTokens,
      body: () => tryParseJson(text),
    }
  }
}

/** A server that gave probabilities earlier in the run has broken, and does not just lack them. */
function refuseLoss(error: unknown): never {
  if (!(error instanceof EarlyVerdict) || error.verdict.outcome !== 'skipped') throw error
  throw new InfraError('http-error', 'the server stopped giving logprobs in mid-run. See its log.')
}
