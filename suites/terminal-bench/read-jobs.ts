import { existsSync, statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { UsageError } from '../../src/errors.ts'
import { groupBy } from '../../src/group-by.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import { judge } from './judge.ts'
import { readTrials, type Trial } from './trial.ts'

/** One case for each task of these finished jobs. A later job is a rerun, and replaces its tasks. */
export async function planJobs(
  paths: readonly string[],
): Promise<{ label: string; specs: CaseSpec[]; model: string }> {
  const jobs = paths.map((path) => (basename(path) === 'result.json' ? dirname(path) : path))
  const tasks = new Map(jobs.flatMap((job) => [...groupBy(trialsOf(job), ({ task }) => task)]))
  const models = [...new Set([...tasks.values()].flat().flatMap(({ model }) => model ?? []))]
  if (models.length > 1) {
    throw new UsageError(
      `the Harbor trials in --dataset ran different models (${models.join(', ')}). Give each its own target.`,
    )
  }
  return {
    label: `Harbor job ${jobs.map((job) => basename(job)).join(', ')}`,
    model: models[0] ?? 'unknown',
    specs: [...tasks].map(([task, trials]) => ({
      scenario: task,
      title: 'solves the task in a terminal',
      revision: trials.find(({ checksum }) => checksum)?.checksum ?? 'unknown',
      run: async (context) => judge(trials, context),
    })),
  }
}

function trialsOf(job: string): Trial[] {
  const trials = existsSync(job) && statSync(job).isDirectory() ? readTrials(job) : []
  if (trials.length > 0) return trials
  throw new UsageError(
    `${job} holds no Harbor trials. Give one job's folder, such as jobs/NAME, as --dataset; ` +
      'or give a folder of tasks to run as --harbor-tasks.',
  )
}
