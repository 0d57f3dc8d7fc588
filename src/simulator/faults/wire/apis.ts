import { APIS } from '../../../client/formats.ts'
import type { Api } from '../../../client/types.ts'
import { UsageError } from '../../../errors.ts'
import { textAt, valueAt } from '../../../json.ts'
import type { Fault } from '../../fault.ts'
import { sendError } from '../../http.ts'
import { typedEvent } from '../../surface.ts'

function apiOf(argument: string): Api {
  const api = APIS.find((known) => known === argument)
  if (!api) throw new UsageError(`there is no API ${argument}. The APIs are ${APIS.join(', ')}.`)
  return api
}

/** Faults of one API, on a server whose others work. */
export const API_FAULTS: Record<string, Fault> = {
  'missing-api': {
    description: 'Answers 404 on this API.',
    argument: 'responses',
    create({ argument }) {
      const api = apiOf(argument)
      return {
        receive({ request, response }) {
          if (request.api === api) sendError(response, 404, 'Not Found')
        },
      }
    },
  },
  'lost-fragment': {
    description: "Loses the opening of a streamed call's arguments on this API.",
    argument: 'messages',
    create({ argument }) {
      const api = apiOf(argument)
      return {
        answer(answer, { request }) {
          if (request.api !== api || !request.stream) return answer
          const calls = answer.calls.map((call) => ({
            ...call,
            arguments: call.arguments.slice(2),
          }))
          return { ...answer, calls }
        },
      }
    },
  },
  'bare-message-start': {
    description: 'Opens a Messages stream with no type and no role.',
    create: () => ({
      events: (events) =>
        events.map((event) => {
          if (event.event !== 'message_start') return event
          const { type, role, ...message } = valueAt(event.data, 'message') as Record<
            string,
            unknown
          >
          return typedEvent('message_start', { message })
        }),
    }),
  },
  'text-as-json-delta': {
    description: 'Turns the text of a Messages stream into empty input_json_delta events.',
    create: () => ({
      events: (events) =>
        events.map((event) =>
          textAt(event.data, 'delta', 'type') === 'text_delta'
            ? typedEvent('content_block_delta', {
                index: valueAt(event.data, 'index'),
                delta: { type: 'input_json_delta', partial_json: '' },
              })
            : event,
        ),
    }),
  },
}
