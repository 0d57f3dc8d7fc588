import type { ChatRequest } from '../client/types.ts'
import type { Trace } from '../matchers/trace.ts'
import type { Verdict } from '../run/case.ts'
import type { ModelTurn } from '../run/suite.ts'
import { grade } from './grade.ts'
import { holdConversation } from './hold-conversation.ts'
import type { Instance } from './instantiate.ts'

/** Holds a scenario's conversation with a function for a model, and grades it. */
export async function rehearse(
  instance: Instance,
  model: (request: ChatRequest) => ModelTurn,
): Promise<Verdict> {
  return grade(instance, await traceOf(instance, model))
}

export function traceOf(
  instance: Instance,
  model: (request: ChatRequest) => ModelTurn,
): Promise<Trace> {
  return holdConversation(instance.conversation, async (request) => {
    const { content = '', calls = [] } = model(request)
    return {
      request: { ...request, maxTokens: Number.POSITIVE_INFINITY },
      reply: {
        content,
        calls: calls.map((call, index) => ({ ...call, id: `call_${index}` })),
        finishReason: calls.length > 0 ? 'tool_calls' : 'stop',
        usage: { promptTokens: null, completionTokens: null, cachedTokens: null },
        deviations: [],
      },
    }
  })
}
