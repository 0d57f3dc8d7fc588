import { setTimeout as sleep } from 'node:timers/promises'
import { UsageError } from '../../errors.ts'
import { type Condition, DEEP_TOKENS } from '../../run/reply-conditions.ts'
import type { ModelTurn } from '../../run/suite.ts'
import { didYouMean } from '../../text/nearest.ts'
import { isThinkingOff } from '../constrain.ts'
import type { Fault, FaultContext, Hooks, Job } from '../fault.ts'
import { isWarm } from './state.ts'

type Test = (job: Job, turn: ModelTurn) => boolean

const not =
  (test: Test): Test =>
  (job, turn) =>
    !test(job, turn)
const isCall: Test = (_, { calls }) => Boolean(calls?.length)
const isDeep: Test = ({ promptTokens }) => promptTokens >= DEEP_TOKENS
const hasCompany: Test = ({ others }) => others() > 0
const isStreamed: Test = ({ request }) => request.stream
const isGreedy: Test = ({ request }) => request.extraBody?.temperature === 0
const hasThinkingOff: Test = ({ request }) => isThinkingOff(request)
const isAfterTool: Test = ({ request }) => request.messages.at(-1)?.role === 'tool'

const HOLDS: Record<Condition, Test> = {
  call: isCall,
  text: not(isCall),
  cached: isWarm,
  cold: not(isWarm),
  shallow: not(isDeep),
  deep: isDeep,
  company: hasCompany,
  alone: not(hasCompany),
  streamed: isStreamed,
  unstreamed: not(isStreamed),
  chat: ({ request }) => (request.api ?? 'chat') === 'chat',
  messages: ({ request }) => request.api === 'messages',
  responses: ({ request }) => request.api === 'responses',
  'no-thinking': hasThinkingOff,
  thinking: not(hasThinkingOff),
  greedy: isGreedy,
  sampled: not(isGreedy),
  'after-user': not(isAfterTool),
  'after-tool': isAfterTool,
}

/** Long enough for requests that were sent together to meet. */
const MEETING_MS = 2

/** Builds the hooks of the fault that has this name. */
type CreateOther = (name: string, context: FaultContext) => Hooks

export function strikeFault(createOther: CreateOther): Fault {
  return {
    description:
      'Makes another fault strike this share of the replies that meet the conditions, if any: ' +
      `${Object.keys(HOLDS).join(', ')}.`,
    argument: 'leak:0.1:cached',
    create: (context) => strike(context, createOther),
  }
}

function strike(context: FaultContext, createOther: CreateOther): Hooks {
  const { argument, random } = context
  const [name = '', rate = '1', ...conditions] = argument.split(':')
  if (!(Number.parseFloat(rate) >= 0 && Number(rate) <= 1)) {
    throw new UsageError('the fault strike takes a rate from 0 to 1, as in strike=leak:0.1:cached.')
  }
  const known = Object.keys(HOLDS)
  const unknown = conditions.find((condition) => !known.includes(condition))
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, known) || ` It knows ${known.join(', ')}.`
    throw new UsageError(`the fault strike has no condition ${unknown}.${hint}`)
  }
  const other = createOther(name, context)
  if (other.route || other.receive) {
    throw new UsageError(`${name} acts before there is a reply, so strike cannot time it.`)
  }
  const struck = new WeakSet<Job>()
  const hooksOf = (job: Job): Hooks => (struck.has(job) ? other : {})
  const needsCompany = conditions.includes('company') || conditions.includes('alone')
  return {
    async turn(turn, job) {
      if (needsCompany) await sleep(MEETING_MS)
      const holds = conditions.every((condition) => HOLDS[condition as Condition](job, turn))
      if (needsCompany) await sleep(MEETING_MS)
      if (holds && random.float() < Number(rate)) struck.add(job)
      return hooksOf(job).turn?.(turn, job) ?? turn
    },
    answer: (answer, job) => hooksOf(job).answer?.(answer, job) ?? answer,
    events: (events, job) => hooksOf(job).events?.(events, job) ?? events,
    body: (body, job) => hooksOf(job).body?.(body, job) ?? body,
    pace: other.pace && (async (at, job) => hooksOf(job).pace?.(at, job)),
  }
}
