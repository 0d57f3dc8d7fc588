import { listAt, textAt } from '../../json.ts'
import type { Fault } from '../fault.ts'
import { sendError } from '../http.ts'

/** `complain` gives the server's words for a body that it refuses. */
function refusing(
  description: string,
  api: string,
  complain: (body: unknown) => string | undefined,
): Fault {
  return {
    description,
    create: () => ({
      receive({ request, response }) {
        const words = request.api === api ? complain(request.extraBody) : undefined
        if (words) sendError(response, 400, words)
      },
    }),
  }
}

/** Bugs that only the shape of an agent's requests sets off. */
export const SHAPE_FAULTS: Record<string, Fault> = {
  'refuses-system-message': refusing(
    'Refuses a system message inside `messages` on the Messages API.',
    'messages',
    (body) => {
      const at = listAt(body, 'messages').findIndex((turn) => textAt(turn, 'role') === 'system')
      return at < 0 ? undefined : `messages.${at}.role: Input should be 'user' or 'assistant'`
    },
  ),
  'refuses-other-tools': refusing(
    'Refuses a tool that is no function on the Responses API.',
    'responses',
    (body) =>
      listAt(body, 'tools').some((tool) => textAt(tool, 'type') !== 'function')
        ? "'type' of tool must be 'function'"
        : undefined,
  ),
  'call-in-reasoning-after-result': {
    description: 'Leaves this share of the calls that follow a tool result in the reasoning.',
    argument: '0.2',
    create: ({ argument, random }) => ({
      turn(turn, { request }) {
        const { calls = [], reasoning = '' } = turn
        const applies = calls.length > 0 && request.messages.at(-1)?.role === 'tool'
        if (!applies || random.float() >= Number(argument)) return turn
        const written = calls.map(
          (call) =>
            `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments}}\n</tool_call>`,
        )
        return { reasoning: reasoning + written.join('\n') }
      },
    }),
  },
}
