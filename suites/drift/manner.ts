import type { ChatRequest, Message, Reply } from '../../src/client/types.ts'
import { createMemo, perRun } from '../../src/memoize.ts'
import { ALTERNATIVES, realAlternatives } from '../../src/probabilities/positions.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { Server } from '../../src/server/connect.ts'
import { skip } from './early-verdict.ts'
import { checkSound, explainError, isRefusal } from './soundness.ts'

/** What has to be sent to this server to get probabilities from it. */
export interface Manner {
  alternatives: number
  extraBody: Record<string, unknown>
  /** Its replies open alike whatever was asked, as when thinking cannot be turned off. */
  opensAlike?: boolean
}

const manners = perRun((_: Server) => createMemo<Manner>())

/** Throws a skip when the server gives no probabilities, before any long prompt is paid for. */
export function mannerOf(context: CaseContext): Promise<Manner> {
  return manners(context.server)('', () => findManner(context).catch(explainError))
}

export function toRequest(
  { server: { client }, settings }: CaseContext,
  manner: Manner,
  asked: { messages: Message[]; tokens: number; extraBody?: Record<string, unknown> },
): ChatRequest {
  const { messages, tokens } = asked
  const { maxTokens } = client.complete({ messages, maxTokens: tokens })
  const budgetField =
    settings.extraBody?.max_tokens === null ? 'max_completion_tokens' : 'max_tokens'
  // In `extraBody` these win over the target's own. Two replies must take the same path to compare.
  const greedy = client.adapt(
    { ...manner.extraBody, temperature: 0, [budgetField]: maxTokens },
    'chat',
  )
  const extraBody = { max_tokens: null, max_completion_tokens: null, ...greedy, ...asked.extraBody }
  const logprobs = manner.alternatives
  return { messages, api: 'chat', stream: false, maxTokens, logprobs, extraBody }
}

const PROBE = {
  messages: [{ role: 'user' as const, content: 'Write a line of a poem.' }],
  tokens: 6,
}
/** A poem's first words are open, so this many that are all but certain are a header. */
const HEADER_TOKENS = 3
const CERTAIN_LOGPROB = -0.01

/** Thinking opens with much the same words whatever was asked. */
const thinks = ({ reasoning, content }: Reply): boolean =>
  Boolean(reasoning) || !content.trim() || /^\s*[<[]think/i.test(content)

export async function findManner(context: CaseContext): Promise<Manner> {
  const { server, signal } = context
  const probe = async (manner: Manner): Promise<[Manner, Reply]> => {
    const request = toRequest(context, manner, PROBE)
    return [manner, (await server.client.send(request, { signal })).reply]
  }
  let [manner, reply] = await probe({ alternatives: ALTERNATIVES, extraBody: {} }).catch(
    (error) => {
      // Some servers allow only five.
      if (isRefusal(error)) return probe({ alternatives: 5, extraBody: {} })
      throw error
    },
  )
  if (thinks(reply)) {
    // Not every server takes the switch.
    const unthinking = { ...manner, extraBody: server.engine.noThink.chat }
    ;[manner, reply] = await probe(unthinking).catch((error): [Manner, Reply] => {
      if (isRefusal(error)) return [manner, reply]
      throw error
    })
  }
  const logprobs = checkSound(reply.logprobs ?? [])
  if (logprobs.some((position) => realAlternatives(position).length > 0)) {
    const hasHeader = logprobs
      .slice(0, HEADER_TOKENS)
      .every(({ logprob }) => (logprob ?? 0) > CERTAIN_LOGPROB)
    return { ...manner, opensAlike: hasHeader || thinks(reply) }
  }
  if (logprobs.length > 0) {
    throw skip(
      'the logprobs were zero or had no alternatives. The server must support top_logprobs, which may mean turning speculative decoding off.',
    )
  }
  throw skip(
    reply.content.trim()
      ? 'the server gave no logprobs. It must support logprobs and top_logprobs on Chat Completions, and a proxy must pass them on.'
      : 'the server gave no logprobs while the model was thinking. Turn thinking off with --extra-body.',
  )
}
