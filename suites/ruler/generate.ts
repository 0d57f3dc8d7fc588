import { basename } from 'node:path'
import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import { createRandom } from '../../src/random.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { Dataset, PlanContext, Suite } from '../../src/run/suite.ts'
import { didYouMean } from '../../src/text/nearest.ts'
import { askGenerated } from '../graded/ask-generated.ts'
import { HASHED_VERSION } from '../graded/dataset.ts'
import { type GridPoint, gridOf } from '../graded/grid.ts'
import { type Corpus, loadCorpus } from './corpus.ts'
import type { RulerSettings } from './definition.ts'
import { graderOf } from './grade.ts'
import { createPlayer } from './player.ts'
import { TASKS } from './tasks/index.ts'
import type { RulerTask } from './tasks/task.ts'

/** Rises whenever the wording, the word lists or the grader change. */
const VERSION = 1
const DEFAULT_SAMPLES = 30
const NEEDS = { essay: 'a text file', squad: "SQuAD's JSON", hotpot: "HotpotQA's JSON" }

export const generated: Suite<RulerSettings> = { plan, describeData, createPlayer }

async function plan(context: PlanContext<RulerSettings>): Promise<CaseSpec[]> {
  const { settings, wanted } = context
  const corpus = await loadCorpus(context)
  const named = wanted?.map(({ scenario }) => scenario.replace(/:.*/, '')) ?? settings.rulerTasks
  const tasks = new Map(
    named?.map((name) => [name.toLowerCase(), taskNamed(name.toLowerCase(), corpus)]) ??
      Object.entries(TASKS).filter(([, task]) => canMake(task, corpus)),
  )
  return gridOf(context, [...tasks.keys()], DEFAULT_SAMPLES).map((point) =>
    toSpec(point, taskNamed(point.task, corpus), corpus, settings.seed),
  )
}

async function describeData(context: PlanContext<RulerSettings>): Promise<Dataset> {
  const { seed, corpus: files = [] } = context.settings
  const sources = files.length > 0 ? ` and ${files.map((path) => basename(path)).join(', ')}` : ''
  return {
    label: `RULER's tasks in tool-eval's wording, generated from seed ${seed}${sources}`,
    hash: digest(['ruler', HASHED_VERSION, seed, (await loadCorpus(context)).hash]),
  }
}

function canMake({ needs }: RulerTask, corpus: Corpus): boolean {
  return !needs || (needs === 'essay' ? corpus.essay : corpus[needs].questions).length > 0
}

function taskNamed(name: string, corpus: Corpus): RulerTask {
  const task = Object.hasOwn(TASKS, name) ? TASKS[name] : undefined
  if (!task) {
    const names = Object.keys(TASKS)
    const hint = didYouMean(name, names) || ` The tasks are ${names.join(', ')}.`
    throw new UsageError(`RULER has no task ${name}.${hint}`)
  }
  if (!task.needs || canMake(task, corpus)) return task
  throw new UsageError(`the RULER task ${name} needs ${NEEDS[task.needs]}. Give it with --corpus.`)
}

function toSpec(point: GridPoint, task: RulerTask, corpus: Corpus, seed: number): CaseSpec {
  const { scenario, task: name, length, sample } = point
  // A sample's question returns at each length.
  const isQuestion = task.needs === 'squad' || task.needs === 'hotpot'
  return {
    scenario,
    length,
    title: task.title,
    category: name,
    cluster: isQuestion ? `${name}:${sample}` : undefined,
    revision: digest([VERSION, seed, task.needs && corpus.hash]),
    run: (context) =>
      askGenerated(context, {
        ...graderOf(name),
        length,
        sample,
        kind: { name: `${name} ${seed}`, sample: task.isUneven?.(length) ? sample : 1 },
        build(sample, characters) {
          const random = createRandom(seed, 'ruler', name, length, sample)
          return task.make({ random, corpus, characters, length, sample })
        },
      }),
  }
}
