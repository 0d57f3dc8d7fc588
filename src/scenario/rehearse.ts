import type { ChatRequest } from '../client/types.ts'
import type { Trace } from '../matchers/trace.ts'
import type { Verdict } from '../run/case.ts'
import type { ModelTurn } from '../run/suite.ts'
import { grade } from './grade.ts'
import { holdConversation } from './hold-conversation.ts'
import type { Instance } from './instantiate.ts'
import { playSolution, type SolutionStep } from './solution.ts'

type Model = (request: ChatRequest) => ModelTurn

export function playing(steps: readonly SolutionStep[]): Model {
  return ({ messages }) => playSolution(steps, messages)
}

/** Holds a scenario's conversation with a function for a model, and grades it. */
export async function rehearse(instance: Instance, model: Model): Promise<Verdict> {
  return grade(instance, await traceOf(instance, model))
}

export function traceOf(instance: Instance, model: Model): Promise<Trace> {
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
