import { type Defect, isModelCause } from '../../../src/causes.ts'
import { describeAdaptation } from '../../../src/client/adaptations.ts'
import { findDefect } from '../../../src/client/defects.ts'
import { describeReply } from '../../../src/client/describe-reply.ts'
import { keepResponse, type RawResponse } from '../../../src/client/raw-response.ts'
import { requestOfBody } from '../../../src/client/request-of-body.ts'
import type { Exchange } from '../../../src/client/types.ts'
import { InfraError } from '../../../src/errors.ts'
import { tryParseJson } from '../../../src/json.ts'
import { compileJsonSchema } from '../../../src/json-schema.ts'
import type { CaseContext } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import { formatCount, quote } from '../../../src/text/format.ts'
import { type AgentQuestion, isAnswered } from './question.ts'
import { eventsOf, findAgentDefect, violation } from './read-as-agent.ts'

/** What came of one request. */
export type AgentAttempt = { sent?: SentRequest; raw: RawResponse } & (
  | { error: InfraError }
  /** A `defect` with a cause of the model's may be the model's own slip. */
  | { error?: undefined; exchange?: Exchange; events: unknown[]; defect?: Defect }
)

/** No tokenizer takes more of our text for a token, on average. */
const MAX_BYTES_PER_TOKEN = 10

/** Sends a request as the agent would, and reads the reply as the agent would. */
export async function ask(question: AgentQuestion, context: CaseContext): Promise<AgentAttempt> {
  const { agent, wire, messages, thinking } = question
  const { maxTokens } = context.server
  const raw: RawResponse = { response: '' }
  // An agent's own budget would let a model that never stops run for hours.
  const runaway = new AbortController()
  let pieces = 0
  let sent: SentRequest | undefined
  try {
    const request = requestOfBody(agent.api, { ...samplingOf(context), ...wire.body }, '')
    const exchange = await context.send(
      { ...request, messages, thinking, query: wire.query, headers: wire.headers },
      {
        signal: runaway.signal,
        onOutput: () => ++pieces > maxTokens && runaway.abort(),
        onRaw: (text, status) => keepResponse(raw, text, status),
        onRequest(outgoing) {
          sent = { ...outgoing }
          raw.status = undefined
        },
      },
    )
    const events = await eventsOf(raw.response)
    return { sent, raw, exchange, events, defect: judge(question, exchange, events) }
  } catch (error) {
    if (error instanceof InfraError) return { sent, raw, error }
    if (!runaway.signal.aborted) throw error
    const message = `the reply had not ended after ${formatCount(maxTokens)} tokens`
    return { sent, raw, events: [], defect: { cause: 'truncated', message } }
  }
}

/** Agents name no temperature. The target's is added, so that a failure can be repeated. */
function samplingOf({ settings, server }: CaseContext): { temperature?: number } {
  const isRefused = server.facts.adaptations?.includes(describeAdaptation({ omit: 'temperature' }))
  return settings.serverSampling || isRefused ? {} : { temperature: settings.temperature }
}

function judge(
  question: AgentQuestion,
  exchange: Exchange,
  events: readonly unknown[],
): Defect | undefined {
  const { request, reply } = exchange
  const defect = findDefect(exchange, (name, args) => {
    const schema = request.tools?.find((tool) => tool.name === name)?.parameters ?? {}
    const [flaw] = compileJsonSchema(schema, name)(args)
    return flaw && `the arguments of ${name} break its schema: ${flaw}`
  })
  if (defect && !isModelCause(defect.cause)) return defect
  const unreadable = findAgentDefect(question.agent, exchange, events)
  if (unreadable) return unreadable
  const { format } = question
  if (format && compileJsonSchema(format, 'the format')(tryParseJson(reply.content)).length > 0) {
    const message = `the answer is not the JSON that was asked for: ${quote(reply.content)}`
    return violation(message, 'ignored-format')
  }
  if (!defect && isAnswered(question, reply)) return undefined
  return findCutPrompt(question, exchange) ?? defect ?? describeMiss(question, exchange)
}

/** Some servers leave cached tokens out of their count, so it is believed only once the model is lost. */
function findCutPrompt({ wire }: AgentQuestion, { reply }: Exchange): Defect | undefined {
  const { length } = JSON.stringify(wire.body)
  const { promptTokens } = reply.usage
  if (!promptTokens || promptTokens * MAX_BYTES_PER_TOKEN > length) return undefined
  const message = `only ${formatCount(promptTokens)} tokens of a request of ${Math.round(length / 1000)} kB reached the model`
  return violation(message, 'prompt-truncated')
}

function describeMiss({ due, dueTool }: AgentQuestion, { reply }: Exchange): Defect {
  const wanted = `${dueTool ? `a call to ${dueTool}` : 'an answer'} with ${due.join(' and ')}`
  return {
    cause: 'wrong-behaviour',
    message: `expected ${wanted}, but got ${describeReply(reply)}`,
  }
}

/** Equal for two attempts that went wrong in the same way. A sound one has none. */
export function symptomOf(attempt: AgentAttempt): string | undefined {
  if (attempt.error) return `${attempt.error.code} ${attempt.error.status}`
  return attempt.defect?.fault ?? attempt.defect?.cause
}
