import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Fault } from '../fault.ts'
import { sendError } from '../http.ts'
import { tokensOf } from '../prompt.ts'
import { lackingRoute, refusing } from './builders.ts'

/** Ways in which a server fails to serve, whatever the model would have said. */
export const OUTAGE_FAULTS: Record<string, Fault> = {
  reject: {
    description: 'Answers every completion request with this HTTP status.',
    argument: '500',
    create: ({ argument }) => ({
      receive: ({ response }) => sendError(response, Number(argument), 'The engine failed.'),
    }),
  },
  hang: {
    description: 'Never answers a completion request.',
    create: () => ({ receive: async ({ response }) => void (await once(response, 'close')) }),
  },
  drop: {
    description: 'Closes the connection of every completion request.',
    create: () => ({ receive: ({ response }) => void response.destroy() }),
  },
  slow: {
    description: 'Waits this many seconds before each reply.',
    argument: '1',
    create: ({ argument }) => ({
      receive: () => sleep(Number(argument) * 1000, undefined, { ref: false }),
    }),
  },
  'tools-off': refusing(
    'Refuses tools, as vLLM does without a tool parser.',
    ({ tools = [] }) =>
      tools.length > 0 &&
      '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
  ),
  'no-tokenize': lackingRoute(
    'Has no /tokenize route, like a server behind a gateway.',
    /\/(tokenize|count_tokens)$/,
  ),
  'silent-truncation': {
    description: 'Drops the oldest messages of a prompt over this many tokens, as Ollama does.',
    argument: '4096',
    create: ({ argument, tokenizer }) => ({
      receive(job) {
        const { messages } = job.request
        const segments = tokenizer.render(job.request)
        const sizes = segments.slice(-messages.length)
        let excess = tokensOf(segments) - Number(argument)
        const kept = messages.filter(({ role }, index) => {
          if (excess <= 0 || role === 'system' || index === messages.length - 1) return true
          excess -= sizes[index]?.tokens ?? 0
          return false
        })
        job.request = { ...job.request, messages: kept }
      },
    }),
  },
}
