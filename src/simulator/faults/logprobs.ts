import type { TokenLogprobs } from '../../client/types.ts'
import { createRandom } from '../../random.ts'
import type { Fault, Hooks, Job } from '../fault.ts'
import { perturb, withLogprobs } from '../logprobs.ts'
import { changingRequest, meetsOthers } from './builders.ts'

const DEEP_TOKENS = 12_288

function eachPosition(
  change: (position: TokenLogprobs, at: number, job: Job) => TokenLogprobs,
): Hooks {
  return {
    answer: (answer, job) => ({
      ...answer,
      logprobs: answer.logprobs?.map((position, at) => change(position, at, job)),
    }),
  }
}

/** Like other numerics, it moves the same position in the same way each time. */
function shifting(kl: string, applies: (job: Job, at: number) => boolean): Hooks {
  return eachPosition((position, at, job) =>
    applies(job, at)
      ? perturb(position, Number(kl), createRandom(kl, position.logprob ?? 0))
      : position,
  )
}

function shifted(where: string, applies: (job: Job, at: number) => boolean): Fault {
  return {
    description: `Moves token probabilities by this mean KL${where}.`,
    argument: '0.03',
    create: ({ argument }) => shifting(argument, applies),
  }
}

const filledWith = (value: number) => (position: TokenLogprobs) =>
  withLogprobs(
    position,
    position.top.map(() => value),
  )

/** Ways in which token probabilities go wrong. None changes the text. */
export const LOGPROB_FAULTS: Record<string, Fault> = {
  kl: shifted('', () => true),
  'kl-deep': shifted(', past 12K tokens', ({ promptTokens }) => promptTokens > DEEP_TOKENS),
  'kl-cached': shifted(', on a cache hit', ({ cachedTokens }) => cachedTokens > 0),
  'kl-decoded': shifted(', after the first token', (_, at) => at > 0),
  'kl-batched': {
    description: 'Moves token probabilities by this mean KL, while other requests are open.',
    argument: '0.03',
    create({ argument }) {
      const batched = new WeakSet<Job>()
      return {
        ...shifting(argument, (job) => batched.has(job)),
        async receive(job) {
          if (await meetsOthers(job)) batched.add(job)
        },
      }
    },
  },
  'kl-noise': {
    description: 'Makes two replies to one prompt differ by this mean KL.',
    argument: '0.004',
    create: ({ argument, random }) =>
      eachPosition((position) => perturb(position, Number(argument) / 2, random)),
  },
  'nan-logprobs': {
    description: 'Gives NaN for every logprob, which JSON writes as null.',
    create: () => eachPosition(filledWith(Number.NaN)),
  },
  'flat-logprobs': {
    description: 'Makes every token equally likely.',
    create: () => eachPosition(filledWith(-Math.log(50_000))),
  },
  'zero-logprobs': {
    description:
      'Gives a logprob of 0 and no alternatives after the first token, as speculation can.',
    create: () =>
      eachPosition((position, at) => (at === 0 ? position : { ...position, logprob: 0, top: [] })),
  },
  'no-logprobs': {
    description: 'Ignores a request for logprobs.',
    create: () => ({ answer: (answer) => ({ ...answer, logprobs: undefined }) }),
  },
  'other-template': changingRequest(
    'Puts a line of its own before every prompt, as another chat template would.',
    ({ messages }) => ({ messages: [{ role: 'system', content: 'Be helpful.' }, ...messages] }),
  ),
}
