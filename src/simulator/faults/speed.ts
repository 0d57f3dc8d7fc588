import { setTimeout as sleep } from 'node:timers/promises'
import { WIRE_FORMATS } from '../../client/formats.ts'
import { UsageError } from '../../errors.ts'
import type { Fault, Hooks, Job } from '../fault.ts'
import type { StreamEvent } from '../surface.ts'
import { lackingRoute } from './builders.ts'

const DRAFT_LENGTH = 4

/** A server's speed, and what it tells of it. */
export const SPEED_FAULTS: Record<string, Fault> = {
  timing: {
    description: 'Takes these milliseconds for the first token and each later one, 3 to a chunk.',
    argument: '200/10',
    create({ argument }) {
      const [ttft, tpot] = /^(\d+(?:\.\d+)?)\/(\d+(?:\.\d+)?)$/.exec(argument)?.slice(1) ?? []
      if (tpot) return keepTime(Number(ttft), Number(tpot))
      throw new UsageError('the fault timing takes two times in milliseconds, as in timing=200/10.')
    },
  },
  speculation: {
    description: `Counts drafts of ${DRAFT_LENGTH} tokens on /metrics, each token accepted with this chance.`,
    argument: '0.7',
    create: ({ argument, random }) => ({
      answer(answer, job) {
        const acceptedByPosition = Array<number>(DRAFT_LENGTH).fill(0)
        let drafts = 0
        for (let written = 1; written < answer.completionTokens; written++, drafts++) {
          for (
            let at = 0;
            at < DRAFT_LENGTH && random.float() < Number(argument);
            at++, written++
          ) {
            acceptedByPosition[at] = (acceptedByPosition[at] ?? 0) + 1
          }
        }
        job.drafted = { drafts, acceptedByPosition }
        return answer
      },
    }),
  },
  'no-metrics': lackingRoute('Has no /metrics page, as Ollama has none.', /^\/metrics$/),
}

function keepTime(ttft: number, tpot: number): Hooks {
  const firstAt = new WeakMap<Job, number>()
  const dueAt = new WeakMap<StreamEvent, number>()
  /** When this share of the output is due. */
  const timeOf = (job: Job, share: number): number =>
    (firstAt.get(job) ?? 0) + share * Math.max(0, job.completionTokens - 1) * tpot
  return {
    receive: (job) => void firstAt.set(job, performance.now() + ttft),
    events(events, job) {
      // The role goes out at once, as a real server's does. Only output waits.
      const assembler = WIRE_FORMATS[job.request.api ?? 'chat'].createAssembler()
      const outputs = events.filter(({ data }) => assembler.push(data))
      for (const [at, event] of outputs.entries()) {
        dueAt.set(event, timeOf(job, at / Math.max(1, outputs.length - 1)))
      }
      return events
    },
    async pace({ event }, job) {
      const early = (event ? (dueAt.get(event) ?? 0) : timeOf(job, 1)) - performance.now()
      if (early > 0) await sleep(early, undefined, { ref: false })
    },
  }
}
