import type { PlanContext } from '../../src/run/suite.ts'
import { tokens } from '../../src/settings/fields.ts'

const DEFAULT_LENGTHS = [4096, 32_768, 131_072]

/** One generated prompt. Its scenario id says all that is needed to make it again. */
export interface GridPoint {
  scenario: string
  task: string
  length: number
  /** From 1. */
  sample: number
}

/** Every task at every length, or the points that `--cases` names. */
export function gridOf(
  { settings, wanted }: PlanContext,
  tasks: readonly string[],
  defaultSamples: number,
): GridPoint[] {
  if (wanted) return wanted.flatMap(({ scenario }) => parsePoint(scenario, tasks) ?? [])
  const samples = Array.from({ length: settings.samples ?? defaultSamples }, (_, at) => at + 1)
  return [...new Set(settings.lengths ?? DEFAULT_LENGTHS)].flatMap((length) =>
    tasks.flatMap((task) => samples.map((sample) => pointAt(task, length, sample))),
  )
}

export function pointAt(task: string, length: number, sample: number): GridPoint {
  return { scenario: `${task}:${length}:${sample}`, task, length, sample }
}

function parsePoint(scenario: string, tasks: readonly string[]): GridPoint | undefined {
  const [, task = '', length, sample] = /^(.+):(\d+):([1-9]\d*)$/.exec(scenario.toLowerCase()) ?? []
  const size = tokens(512).safeParse(length)
  return tasks.includes(task) && size.success ? pointAt(task, size.data, Number(sample)) : undefined
}
