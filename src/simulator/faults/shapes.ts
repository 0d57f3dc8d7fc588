import { listAt, textAt } from '../../json.ts'
import type { Fault } from '../fault.ts'
import { writeCalls } from '../forced-output.ts'
import { refusing } from './builders.ts'

/** Bugs that only the shape of an agent's requests sets off. */
export const SHAPE_FAULTS: Record<string, Fault> = {
  'refuses-system-message': refusing(
    'Refuses a system message inside `messages` on the Messages API.',
    ({ api, extraBody }) => {
      const at = listAt(extraBody, 'messages').findIndex(
        (turn) => textAt(turn, 'role') === 'system',
      )
      return (
        api === 'messages' &&
        at >= 0 &&
        `messages.${at}.role: Input should be 'user' or 'assistant'`
      )
    },
  ),
  'refuses-other-tools': refusing(
    'Refuses a tool that is no function on the Responses API.',
    ({ api, extraBody }) =>
      api === 'responses' &&
      listAt(extraBody, 'tools').some((tool) => textAt(tool, 'type') !== 'function') &&
      "'type' of tool must be 'function'",
  ),
  'call-in-reasoning-after-result': {
    description: 'Leaves this share of the calls that follow a tool result in the reasoning.',
    argument: '0.2',
    create: ({ argument, random }) => ({
      turn(turn, { request }) {
        const { calls = [], reasoning = '' } = turn
        const applies = calls.length > 0 && request.messages.at(-1)?.role === 'tool'
        if (!applies || random.float() >= Number(argument)) return turn
        return { reasoning: reasoning + writeCalls(calls) }
      },
    }),
  },
}
