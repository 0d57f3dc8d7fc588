import { type Adaptation, proposeAdaptation } from '../client/adaptations.ts'
import { isLimited } from '../client/backoff.ts'
import type { Client } from '../client/client.ts'
import { describeBody } from '../client/server-errors.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { textAt, tryParseJson } from '../json.ts'

export interface WarmUpOptions {
  clientWith(adaptations: readonly Adaptation[]): Client
  withTools: boolean
  /** The user's own fields, which are never taken out. */
  extraBody?: Record<string, unknown>
  signal?: AbortSignal
}

export interface WarmedUp {
  /** A request that was really served. */
  witness: Exchange
  adaptations: readonly Adaptation[]
}

const REQUEST: ChatRequest = { messages: [{ role: 'user', content: 'Say OK.' }], maxTokens: 8 }
const TOOLS = [
  {
    name: 'get_time',
    description: 'Gives the time.',
    parameters: { type: 'object', properties: {} },
  },
]
const TRIES = 3
const MAX_ADAPTATIONS = 16

/** Sends a first request, and learns from its refusals what the server will not take. */
export async function warmUp(options: WarmUpOptions): Promise<WarmedUp> {
  const adaptations: Adaptation[] = []
  for (let failures = 0; ; ) {
    const result = await ask(options, adaptations)
    if ('reply' in result) return keepNeeded(options, { witness: result, adaptations })
    const { error, proposal } = result
    if (proposal && adaptations.length < MAX_ADAPTATIONS) adaptations.push(proposal)
    // A server that fails only now and then must still be tested, so one failure is not the end.
    else if (error.permanent || isLimited(error.status) || ++failures === TRIES) throw error
  }
}

/** A refusal may quote the whole body, and so name fields that are not at fault. */
async function keepNeeded(options: WarmUpOptions, first: WarmedUp): Promise<WarmedUp> {
  let best = first
  for (const doubted of first.adaptations) {
    const adaptations = best.adaptations.filter((other) => other !== doubted)
    const result = await ask(options, adaptations)
    if ('reply' in result) best = { witness: result, adaptations }
  }
  return best
}

async function ask(
  { clientWith, withTools, extraBody = {}, signal }: WarmUpOptions,
  adaptations: readonly Adaptation[],
): Promise<Exchange | { error: InfraError; proposal?: Adaptation }> {
  let sent: InfraError['request']
  let said = ''
  try {
    return await clientWith(adaptations).send(withTools ? { ...REQUEST, tools: TOOLS } : REQUEST, {
      signal,
      onRequest: (request) => (sent = request),
      onRaw: (text) => (said = text),
    })
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    error.request = sent
    if (error.code !== 'http-error' || ![400, 422].includes(error.status ?? 0)) return { error }
    // OpenAI's envelope may name the field apart from the message.
    const words = `${describeBody(said)} ${textAt(tryParseJson(said), 'error', 'param') ?? ''}`
    return { error, proposal: proposeAdaptation(words, JSON.parse(sent?.body ?? '{}'), extraBody) }
  }
}
