import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Message } from '../../client/types.ts'
import type { Fault, Hooks, Job } from '../fault.ts'
import { textOfTurn } from '../prompt.ts'
import { changingMessages, changingRequest, rewriteTurn } from './builders.ts'
import { DEGENERATE_TURN } from './model.ts'

const GIBBERISH = 'of the ア ,, des 的 ment the.. ingly 0 ли was of'

function withoutImages(message: Message): Message {
  if (message.role === 'tool') return { ...message, images: undefined }
  if (typeof message.content === 'string') return message
  return { role: 'user', content: message.content.filter(({ type }) => type === 'text') }
}

/** Holds a whole reply back for so many milliseconds a token. */
export function delayPerToken(msOf: (job: Job) => number): Hooks {
  return {
    async pace({ index }, job) {
      if (index === 0) await sleep(Math.min(job.completionTokens, MOST_PACED_TOKENS) * msOf(job))
    },
  }
}

/** A token's time when nothing slows it. Longer replies take no longer, which keeps a run short. */
const [STEP_MS, MOST_PACED_TOKENS] = [5, 128]

/** Regressions that only depth, length, load or a client's leaving sets off. */
export const TRAFFIC_FAULTS: Record<string, Fault> = {
  'gibberish-past': {
    description: 'Answers with gibberish when the prompt is longer than this many tokens.',
    argument: '131072',
    create: ({ argument }) => ({
      turn: (turn, { promptTokens }) =>
        promptTokens > Number(argument) ? { content: GIBBERISH } : turn,
    }),
  },
  'breaks-character-past': {
    description: 'Breaks the first wide character after this many tokens of a reply.',
    argument: '1024',
    create: ({ argument, tokenizer }) => ({
      turn(turn) {
        if (tokenizer.count(textOfTurn(turn)) <= Number(argument)) return turn
        return rewriteTurn(turn, (text) => {
          const { length } = tokenizer.split(text).slice(0, Number(argument)).join('')
          return text.slice(0, length) + text.slice(length).replace(/[\u0800-\ud7ff]/, '\uFFFD')
        })
      },
    }),
  },
  'drops-images': changingMessages(
    'Leaves every image out of the prompt, without a word.',
    withoutImages,
  ),
  'keeps-abandoned': {
    description: 'Goes on decoding, for this many seconds, a long stream whose client has left.',
    argument: '20',
    create: ({ argument }) => ({
      async pace({ index, count }, job) {
        job.lingersMs = 1000 * Number(argument)
        // A long stream pauses near its start, which is when clients leave.
        if (count < 200 || index !== 10 || job.response.destroyed) return
        await Promise.race([once(job.response, 'close'), sleep(2000, undefined, { ref: false })])
      },
    }),
  },
  'floods-beside-grammar': {
    description: 'Answers "!!!!" to a request that shares a batch with one that has a JSON schema.',
    create() {
      let constrained = 0
      return {
        async turn(turn, { request, response }) {
          if (request.responseFormat) {
            constrained++
            response.once('close', () => constrained--)
          }
          // Long enough for requests that were sent together to meet.
          await sleep(request.responseFormat ? 60 : 30)
          return constrained > 0 && !request.responseFormat ? DEGENERATE_TURN : turn
        },
      }
    },
  },
  'ignores-temperature': changingRequest(
    'Decodes greedily, whatever the temperature.',
    ({ extraBody }) => ({ extraBody: { ...extraBody, temperature: 0 } }),
  ),
  'serves-others': {
    description: "Always shows someone else's request on /metrics.",
    create: () => ({
      route({ url }, response) {
        if (url === '/metrics') response.end('vllm:num_requests_running 100\n')
        return url === '/metrics'
      },
    }),
  },
  'step-time': {
    description: 'Takes this many milliseconds for each token, alone or in a batch.',
    argument: String(STEP_MS),
    create: ({ argument }) => delayPerToken(() => Number(argument)),
  },
  'slow-under-load': {
    description: 'Makes step-time this many times as long beside three or more other requests.',
    argument: '5',
    create: ({ argument }) =>
      delayPerToken((job) => (job.others() >= 3 ? STEP_MS * (Number(argument) - 1) : 0)),
  },
  'misses-by-length': {
    description:
      'Has no cache hit for a prompt that ends in the second half of a block of this size.',
    argument: '1600',
    create: ({ argument }) => ({
      turn(turn, job) {
        if (job.promptTokens % Number(argument) >= Number(argument) / 2) job.cachedTokens = 0
        return turn
      },
    }),
  },
  'no-drafts-after': {
    description:
      'Accepts no draft after one prompt of more tokens than this. Name speculation first.',
    argument: '32768',
    create({ argument }) {
      let isStuck = false
      return {
        answer(answer, job) {
          if (isStuck) job.drafted?.acceptedByPosition.fill(0)
          isStuck ||= job.promptTokens > Number(argument)
          return answer
        },
      }
    },
  },
}
