import type { ToolChoice } from '../../../client/types.ts'
import { UsageError } from '../../../errors.ts'
import type { Fault } from '../../fault.ts'
import { changingMessages, changingRequest } from '../builders.ts'

function ignoringChoice(what: string, matches: (choice?: ToolChoice) => boolean): Fault {
  return changingRequest(`Takes ${what} for "auto".`, ({ toolChoice }) =>
    matches(toolChoice) ? { toolChoice: 'auto' } : {},
  )
}

function relabelling(description: string, from: string, to: string): Fault {
  return {
    description,
    create: () => ({
      answer: (answer, { request }) =>
        request.stream && answer.calls.length > 0 && answer.finishReason === from
          ? { ...answer, finishReason: to }
          : answer,
    }),
  }
}

/** Request fields that are not honoured, and replies that are wrongly labelled. */
export const CONTRACT_FAULTS: Record<string, Fault> = {
  'ignores-none': ignoringChoice('tool_choice "none"', (choice) => choice === 'none'),
  'ignores-required': ignoringChoice('tool_choice "required"', (choice) => choice === 'required'),
  'ignores-named': ignoringChoice('a named tool_choice', (choice) => typeof choice === 'object'),
  'ignores-format': changingRequest('Ignores the response format.', () => ({
    responseFormat: undefined,
  })),
  'ignores-max-tokens': changingRequest('Ignores max_tokens.', () => ({
    maxTokens: Number.POSITIVE_INFINITY,
  })),
  'drops-reasoning': changingMessages('Leaves replayed reasoning out of the prompt.', (message) =>
    message.role === 'assistant' ? { ...message, reasoning: undefined } : message,
  ),
  'no-usage': changingRequest('Sends no usage in a chat stream.', ({ extraBody }) => ({
    extraBody: { ...extraBody, stream_options: undefined },
  })),
  'cut-as-tool-calls': relabelling(
    'Ends a streamed call that max_tokens cut with "tool_calls".',
    'length',
    'tool_calls',
  ),
  'stop-with-calls': relabelling('Ends a streamed call with "stop".', 'tool_calls', 'stop'),
  'endless-required': {
    description: 'Under "required", streams the call over and over, in arguments or content.',
    argument: 'arguments',
    create({ argument }) {
      if (argument !== 'arguments' && argument !== 'content') {
        throw new UsageError('the fault endless-required takes arguments or content.')
      }
      return {
        turn(turn, { request }) {
          const call = turn.calls?.[0]
          if (!call || !request.stream || request.toolChoice !== 'required') return turn
          const loop = `{"name": "${call.name}", "parameters": ${call.arguments}}, `.repeat(2000)
          return argument === 'content'
            ? { content: loop }
            : { calls: [{ ...call, arguments: loop }] }
        },
      }
    },
  },
}
