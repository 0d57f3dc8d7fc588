import type { WireRequest } from '../../client/types.ts'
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
