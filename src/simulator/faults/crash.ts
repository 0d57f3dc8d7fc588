import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import { messageOf, UsageError } from '../../errors.ts'
import { listAt, valueAt } from '../../json.ts'
import type { Fault, Hooks, Job } from '../fault.ts'
import { sendError } from '../http.ts'

const STRICT_TOOL = 'strict-tool'
const TRIGGER = `${STRICT_TOOL} (a strict tool under "auto") or a regular expression over the body`

function triggerOf(argument: string): (job: Job) => boolean {
  if (argument === STRICT_TOOL) {
    return ({ request: { extraBody, toolChoice = 'auto' } }) =>
      toolChoice === 'auto' &&
      listAt(extraBody, 'tools').some(
        (tool) => (valueAt(tool, 'function', 'strict') ?? valueAt(tool, 'strict')) === true,
      )
  }
  try {
    const pattern = new RegExp(argument)
    return ({ request }) => pattern.test(JSON.stringify(request.extraBody))
  } catch (error) {
    throw new UsageError(`the fault's trigger must be ${TRIGGER}. ${messageOf(error)}.`)
  }
}

/** From the first request that has the trigger, `fail` ends it, those in flight and all later ones. */
function dying(what: string, fail: (response: ServerResponse) => unknown, all = false): Fault {
  return {
    description: `${what}, from a request with this trigger on: ${TRIGGER}.`,
    argument: STRICT_TOOL,
    create({ argument }): Hooks {
      const isTrigger = triggerOf(argument)
      let isDead = false
      async function failIfDead({ response }: Job): Promise<void> {
        if (isDead && !response.destroyed) await fail(response)
      }
      return {
        route(_, response) {
          if (isDead && all) fail(response)
          return isDead && all
        },
        receive(job) {
          isDead ||= isTrigger(job)
          return failIfDead(job)
        },
        pace: (_, job) => failIfDead(job),
      }
    },
  }
}

const failWith500 = (response: ServerResponse): unknown =>
  response.headersSent
    ? response.destroy()
    : sendError(
        response,
        500,
        'EngineCore encountered an issue. See the stack trace for the cause.',
      )

/** What one kind of request does to a server that serves all others. */
export const CRASH_FAULTS: Record<string, Fault> = {
  dies: dying('Drops every connection', (response) => response.destroy(), true),
  'dies-500': dying('Answers every completion with HTTP 500', failWith500),
  'dies-hanging': dying('Answers no completion', (response) => once(response, 'close')),
  refuses: {
    description: `Answers HTTP 400 to each request with this trigger: ${TRIGGER}.`,
    argument: STRICT_TOOL,
    create({ argument }) {
      const isTrigger = triggerOf(argument)
      return {
        receive(job) {
          if (isTrigger(job)) sendError(job.response, 400, 'This request is not supported.')
        },
      }
    },
  },
}
