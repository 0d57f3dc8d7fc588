import { setTimeout as sleep } from 'node:timers/promises'
import type { Message, RawCall, WireRequest } from '../../client/types.ts'
import { isRecord, tryParseJson, valueAt } from '../../json.ts'
import type { ModelTurn } from '../../run/suite.ts'
import type { Fault, Job } from '../fault.ts'
import { sendError } from '../http.ts'

export function changingTurn(
  description: string,
  turn: (turn: ModelTurn, job: Job) => ModelTurn,
): Fault {
  return { description, create: () => ({ turn }) }
}

/** Changes a part of each request, and answers 200 all the same. */
export function changingRequest(
  description: string,
  change: (request: WireRequest) => Partial<WireRequest>,
): Fault {
  return {
    description,
    create: () => ({
      receive(job) {
        job.request = { ...job.request, ...change(job.request) }
      },
    }),
  }
}

export function changingMessages(
  description: string,
  change: (message: Message) => Message,
): Fault {
  return changingRequest(description, ({ messages }) => ({ messages: messages.map(change) }))
}

/** `complain` gives the server's words for a request that it refuses. */
export function refusing(
  description: string,
  complain: (request: WireRequest) => string | false,
): Fault {
  return {
    description,
    create: () => ({
      receive({ request, response }) {
        const words = complain(request)
        if (words) sendError(response, 400, words)
      },
    }),
  }
}

export function lackingRoute(description: string, path: RegExp): Fault {
  return {
    description,
    create: () => ({
      route({ url = '' }, response) {
        if (path.test(url)) sendError(response, 404, 'Not Found')
        return response.headersSent
      },
    }),
  }
}

/** Changes the text of a turn and the arguments of its calls. */
export function rewriteTurn(turn: ModelTurn, change: (text: string) => string): ModelTurn {
  const calls = turn.calls?.map((call) => ({ ...call, arguments: change(call.arguments) }))
  return { ...turn, calls, content: turn.content && change(turn.content) }
}

export type CallEdit = (calls: RawCall[], request: WireRequest) => RawCall[]

export function changingCalls(description: string, change: CallEdit): Fault {
  return {
    description,
    create: () => ({
      answer: (answer, { request }) => ({ ...answer, calls: change(answer.calls, request) }),
    }),
  }
}

/** Changes each argument and leaves the JSON valid. `undefined` drops the argument. */
export function eachValue(
  change: (value: unknown, place: { index: number; schema: unknown }) => unknown,
): CallEdit {
  return (calls, { tools }) =>
    calls.map((call) => {
      const args = tryParseJson(call.arguments)
      if (!isRecord(args)) return call
      const schemas = tools?.find(({ name }) => name === call.name)?.parameters.properties
      const entries = Object.entries(args).map(([name, value], index): [string, unknown] => [
        name,
        change(value, { index, schema: valueAt(schemas, name) }),
      ])
      if (entries.every(([name, value]) => value === args[name])) return call
      return { ...call, arguments: JSON.stringify(Object.fromEntries(entries)) }
    })
}

/** Waits long enough for requests that were sent together to meet. */
export async function meetsOthers({ others }: Job): Promise<boolean> {
  const before = others()
  await sleep(25)
  return before + others() > 0
}
