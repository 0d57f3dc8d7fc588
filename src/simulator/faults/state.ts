import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelTurn } from '../../run/suite.ts'
import type { Fault, Hooks, Job } from '../fault.ts'
import { changeDigits, DEGENERATE_TURN, leakCalls } from './model.ts'

/** Hybrid models cache in blocks of about this size, so a short prompt never hits. */
const BLOCK_TOKENS = 1024
const LONG_TOKENS = 8192

export const isWarm = ({ cachedTokens }: Job): boolean => cachedTokens >= BLOCK_TOKENS

/** What Qwen's call format looks like once speculation has mangled it past parsing. */
function mangleCalls(turn: ModelTurn): ModelTurn {
  const [call] = turn.calls ?? []
  return call ? { content: `<function=${call.name}>\n<parameter=${call.arguments}` } : turn
}

/** The triggers themselves are answered well. Every reply after them is spoilt, until a restart. */
function spoilAfter(
  count: number,
  isTrigger: (job: Job) => boolean,
  spoil: (turn: ModelTurn, job: Job) => ModelTurn,
): Hooks {
  let seen = 0
  return {
    turn(turn, job) {
      if (seen >= count) return spoil(turn, job)
      if (isTrigger(job)) seen++
      return turn
    },
  }
}

const flood = (): ModelTurn => DEGENERATE_TURN

/** Ways in which what a server has served changes what it serves next. */
export const STATE_FAULTS: Record<string, Fault> = {
  'mtp-cache': {
    description: 'Mangles this share of the calls on a long cached prefix, as MTP has done.',
    argument: '1',
    create({ argument, random }) {
      const strikes = (job: Job): boolean => isWarm(job) && random.float() < Number(argument)
      return { turn: (turn, job) => (strikes(job) ? mangleCalls(turn) : turn) }
    },
  },
  'mtp-cache-after': {
    description: 'Does as mtp-cache, but only after this many tool results on a cached prefix.',
    argument: '3',
    create: ({ argument }) =>
      spoilAfter(
        Number(argument),
        (job) => isWarm(job) && job.request.messages.at(-1)?.role === 'tool',
        (turn, job) => (isWarm(job) ? mangleCalls(turn) : turn),
      ),
  },
  'cache-corrupts': {
    description: 'Gets numbers wrong on a cached prefix, once a request has extended one far.',
    create: () =>
      spoilAfter(
        1,
        (job) => isWarm(job) && job.promptTokens - job.cachedTokens >= BLOCK_TOKENS,
        (turn, job) => (isWarm(job) ? changeDigits(turn) : turn),
      ),
  },
  'nan-after-long': {
    description: 'Answers only "!!!!" once it has prefilled this many prompts of over 8K tokens.',
    argument: '3',
    create: ({ argument }) =>
      spoilAfter(
        Number(argument),
        ({ promptTokens, cachedTokens }) => promptTokens - cachedTokens > LONG_TOKENS,
        flood,
      ),
  },
  'nan-after-text': {
    description: 'Answers only "!!!!" once a request has held this text.',
    argument: 'TRIGGER',
    create: ({ argument, tokenizer }) =>
      spoilAfter(
        1,
        ({ request }) => tokenizer.render(request).some(({ text }) => text.includes(argument)),
        flood,
      ),
  },
  'nan-after-cancel': {
    description: 'Answers only "!!!!" once a client has left a long stream midway.',
    create() {
      let abandoned = false
      return {
        turn: (turn) => (abandoned ? flood() : turn),
        async pace({ index, count }, { response }) {
          if (abandoned || count < 20) return
          if (index === 0) response.once('close', () => (abandoned ||= !response.writableEnded))
          await sleep(10)
        },
      }
    },
  },
  'leak-after': {
    description: 'Leaves calls in the content as markup, once it has served this many requests.',
    argument: '100',
    create: ({ argument }) => spoilAfter(Number(argument), () => true, leakCalls),
  },
  'stale-reply': {
    description:
      'When new conversations come at once, gives one the reply of a request that has ended.',
    create() {
      let ended: ModelTurn | undefined
      let struck = false
      return {
        async turn(turn, { others, request, response }) {
          const stale = ended
          response.once('finish', () => (ended = turn))
          // Long enough for requests that were sent together to meet.
          await sleep(10)
          const isNew = request.messages.every(({ role }) => role !== 'assistant')
          const strikes: boolean = isNew && others() > 0 && !struck
          struck = others() > 0
          return strikes && stale ? stale : turn
        },
      }
    },
  },
  'cross-talk': {
    description: 'Gives a request the reply of another that is in flight.',
    create() {
      let inFlight: ModelTurn | undefined
      return {
        async turn(turn) {
          if (inFlight) return inFlight
          inFlight = turn
          await sleep(20)
          inFlight = undefined
          return turn
        },
      }
    },
  },
}
