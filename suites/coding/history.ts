import type { Message } from '../../src/client/types.ts'
import { type Filler, fillerOfRounds } from '../../src/pressure/filler.ts'
import { PADDING } from '../../src/pressure/topics.ts'
import { createRandom, type Random } from '../../src/random.ts'
import { EARLIER_JOBS, type EarlierJob, type JobKind } from './earlier-jobs.ts'
import { type CodingSession, sizerOf } from './session.ts'
import { MAX_NAMES, namesOf } from './world/names.ts'

/** What an earlier job left behind, and no later one replaced. */
export interface Fact {
  name: string
  value: string
  /** How many of the model's replies came after it. */
  turnsAgo: number
}

/** Gives the facts of a kind that lie nearest to the task's depth. */
export type Recall = (kind: JobKind, count: number) => Fact[]

type NamedJob = EarlierJob & { kind: JobKind; name: string }

const KINDS = Object.keys(EARLIER_JOBS) as JobKind[]
const SUFFIXES = ['api', 'app', 'eu', 'eu2', 'us', 'v2']
const JOBS_PER_ROUND = KINDS.length * 4
const SEEDS_KEPT = 4

const CLOSING_NOTES = (
  'Nothing else was touched. The work is on a branch of its own. I kept to the style of the files. ' +
  'No warning came up on the way. There is nothing left to clean up. I made no scratch files. ' +
  'The other services are as they were. It needs no change to the docs. No test was taken out. ' +
  'I saw nothing else that needs a look. The diff is small and easy to read. It can go to review. ' +
  'No new package came in. The build settings are the same. It is safe to do this again later. ' +
  'I did not change any public name. The logs show nothing out of the way. No secret was read. ' +
  'It took one pass and no more. Nothing is still running now. The main branch is not changed. ' +
  'There is no need to tell the other teams. It does not block any other work. I have no questions. ' +
  'All of the steps are shown above. That is the whole of this job. I am ready for the next one now.'
).slice(0, PADDING.length)

/** The earlier work that a task which needs some has, however low the pressure. */
export function leastExchanges(session: CodingSession): number {
  return 1 + JOBS_PER_ROUND * sizerOf(session)(1, 1, 3, 6, 12)
}

/** Each kind of job is done for three services with like names, and for one of them twice. */
function roundOf(seed: number, round: number): NamedJob[] {
  const random = createRandom(seed, 'coding', 'history', round)
  const lap = Math.floor(round / MAX_NAMES)
  const stem = `${namesOf(createRandom(seed, 'coding', 'services'), MAX_NAMES)[round % MAX_NAMES]}${lap || ''}`
  const endings = KINDS.map(() => random.sample(SUFFIXES, 3))
  return [0, 1, 2, 1].flatMap((which) =>
    random.shuffle(
      KINDS.map((kind, at) => {
        const name = `${stem}-${endings[at]?.[which]}`
        return { kind, name, ...EARLIER_JOBS[kind](name, random) }
      }),
    ),
  )
}

const known = new Map<number, NamedJob[]>()

/** The first jobs of a seed's endless series. */
export function earlierJobs(seed: number, count: number): NamedJob[] {
  if (known.size >= SEEDS_KEPT && !known.has(seed)) known.clear()
  const jobs = known.get(seed) ?? []
  known.set(seed, jobs)
  while (jobs.length < count) jobs.push(...roundOf(seed, jobs.length / JOBS_PER_ROUND))
  return jobs.slice(0, count)
}

export function recallFrom(seed: number, exchanges: number, depth: number): Recall {
  return (kind, count) => {
    // The first exchange is a greeting.
    const jobs = earlierJobs(seed, exchanges - 1)
    const latest = new Map<string, Fact & { distance: number }>()
    let turnsAgo = 0
    for (const [at, { name, value, work, ...job }] of [...jobs.entries()].reverse()) {
      turnsAgo += work.length + 1
      if (job.kind !== kind || latest.has(name)) continue
      latest.set(name, { name, value, turnsAgo, distance: Math.abs(at - depth * jobs.length) })
    }
    return [...latest.values()].sort((a, b) => a.distance - b.distance).slice(0, count)
  }
}

function messagesOf({ user, work, answer }: EarlierJob, random: Random): Message[] {
  const calls = work.flatMap(([{ tool, args }, content]): Message[] => {
    // Mistral's templates take only ids of nine letters and digits.
    const id = random.id('c').replace('_', '')
    return [
      {
        role: 'assistant',
        content: '',
        calls: [{ id, name: tool, arguments: JSON.stringify(args) }],
      },
      { role: 'tool', callId: id, content },
    ]
  })
  return [{ role: 'user', content: user }, ...calls, { role: 'assistant', content: answer }]
}

export function createHistory(seed: number): Filler {
  const random = createRandom(seed, 'coding', 'call ids')
  let count = 0
  return fillerOfRounds(CLOSING_NOTES, () => {
    count += JOBS_PER_ROUND
    return earlierJobs(seed, count)
      .slice(-JOBS_PER_ROUND)
      .map((job) => messagesOf(job, random))
  })
}
