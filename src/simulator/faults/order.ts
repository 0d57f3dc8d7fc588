import { UsageError } from '../../errors.ts'
import type { ModelTurn } from '../../run/suite.ts'
import type { Fault, Hooks, Job } from '../fault.ts'
import { meetsOthers } from './builders.ts'
import { DEGENERATE_TURN } from './model.ts'

/** The warm-up and the token counts ask for no more output than this. */
const PROBE_TOKENS = 8

/** Empties the replies that `strikes` picks. It sees one for each user message, not for each tool result. */
function emptyWhen(strikes: (job: Job) => boolean | Promise<boolean>): Hooks {
  return {
    async turn(turn, job) {
      const { messages, maxTokens } = job.request
      const answersUser = messages.at(-1)?.role === 'user' && maxTokens > PROBE_TOKENS
      return answersUser && (await strikes(job)) ? {} : turn
    },
  }
}

const calls = (turn: ModelTurn, tool: string): boolean =>
  turn.calls?.some(({ name }) => name === tool) ?? false

/** Failures that depend on something other than the request. Each is named for its diagnosis. */
export const ORDER_FAULTS: Record<string, Fault> = {
  periodic: {
    description: 'Gives an empty reply to every nth user message, whatever it asks.',
    argument: '2',
    create({ argument }) {
      const period = Number(argument)
      if (!Number.isInteger(period) || period < 2) {
        throw new UsageError('the fault periodic takes a whole number from 2 up, as in periodic=3.')
      }
      let count = 0
      return emptyWhen(() => ++count % period === 0)
    },
  },
  polluted: {
    description: 'After a call of the first tool (or of each in a+b), loses one call of the last.',
    argument: 'get_stock_price:read_file',
    create({ argument }) {
      const [, sources, victim] = /^([^:]+):([^:]+)$/.exec(argument) ?? []
      if (!sources || !victim) {
        throw new UsageError(
          'the fault polluted takes two tools, as in polluted=get_stock_price:read_file.',
        )
      }
      const polluters = new Set(sources.split('+'))
      const seen = new Set<string>()
      return {
        turn(turn) {
          for (const tool of polluters) if (calls(turn, tool)) seen.add(tool)
          if (!calls(turn, victim)) return turn
          const isPolluted = seen.size === polluters.size
          seen.clear()
          return isPolluted ? {} : turn
        },
      }
    },
  },
  cache: {
    description: 'Gives an empty reply when this many tokens or more came from the prefix cache.',
    argument: '256',
    create: ({ argument }) => emptyWhen(({ cachedTokens }) => cachedTokens >= Number(argument)),
  },
  concurrency: {
    description: 'Gives an empty reply while another request is open.',
    create: () => emptyWhen(meetsOthers),
  },
  stuck: {
    description: 'Answers nothing but "!!!!" from the first call of this tool on.',
    argument: 'read_file',
    create({ argument }) {
      let isStuck = false
      return {
        turn(turn) {
          isStuck ||= calls(turn, argument)
          return isStuck ? DEGENERATE_TURN : turn
        },
      }
    },
  },
  flaky: {
    description: 'Gives an empty reply to this share of user messages, at random.',
    argument: '0.3',
    create({ argument, random }) {
      if (Number(argument) > 1) {
        throw new UsageError('the fault flaky takes a share from 0 to 1, as in flaky=0.3.')
      }
      return emptyWhen(() => random.float() < Number(argument))
    },
  },
}
