import type { ChatRequest, Usage } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import type { Server } from '../server/connect.ts'
import { formatCount } from '../text/format.ts'

/** Tool results are dense JSON, so their tokens are overestimated on purpose. */
const CHARACTERS_PER_TOKEN = 2
const MESSAGE_FRAME_TOKENS = 16
/** With less room than this, a cut-off reply would say nothing about the model. */
const MIN_BUDGET = 64

export interface OutputBudget {
  /** The `max_tokens` for the conversation's next request. */
  next(request: ChatRequest): number
  spent(usage: Usage): void
}

/** Keeps prompt plus `max_tokens` within the window, which vLLM and SGLang insist on. */
export function createOutputBudget(server: Server, firstPromptTokens?: number): OutputBudget {
  const window = server.facts.contextSize
  let used = firstPromptTokens && firstPromptTokens * 1.01
  let counted: number | undefined
  let wasNamed = false

  return {
    next({ messages, tools, toolChoice }) {
      // SGLang renders only a named tool, so the others join the prompt after that request.
      if (wasNamed && used) used += JSON.stringify(tools ?? []).length / CHARACTERS_PER_TOKEN
      wasNamed = typeof toolChoice === 'object'
      const added = messages.slice(counted ?? messages.length)
      counted = messages.length
      const { maxTokens } = server
      if (window === null || used === undefined) return maxTokens
      for (const { role, content } of added) {
        // The reply's own tokens came with its usage.
        const characters = role === 'assistant' ? 0 : content.length
        used += MESSAGE_FRAME_TOKENS + characters / CHARACTERS_PER_TOKEN
      }
      const room = Math.floor(window - used) - MESSAGE_FRAME_TOKENS
      if (room >= Math.min(MIN_BUDGET, maxTokens)) return Math.min(maxTokens, room)
      throw new InfraError(
        'context-overflow',
        `the conversation outgrew the window of ${formatCount(window)} tokens before it ended. ` +
          'Use a larger window or a lower level.',
      )
    },
    spent({ promptTokens, completionTokens }) {
      if (promptTokens !== null) used = promptTokens + (completionTokens ?? 0)
    },
  }
}
