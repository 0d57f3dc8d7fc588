import { Halt, type Observation } from './laboratory.ts'

/** Whether an observation shows the failure. `undefined` when it measured nothing. */
export type Judge = (seen: Observation) => boolean | undefined

/** One condition, and what came of each run under it. */
export interface Experiment<Input = void> {
  name: string
  observations: Observation[]
  /** One for each observation that measured something: true where the failure showed. */
  failures: boolean[]
  /** Runs it once more, and tells whether the failure showed. */
  run(input: Input): Promise<boolean>
}

const MAX_UNMEASURED = 3

export function createExperiment<Input = void>(
  name: string,
  act: (input: Input) => Promise<Observation>,
  judge: Judge,
): Experiment<Input> {
  const observations: Observation[] = []
  const failures: boolean[] = []
  return {
    name,
    observations,
    failures,
    async run(input) {
      for (let tries = 1; ; tries++) {
        const seen = await act(input)
        observations.push(seen)
        const failed = judge(seen)
        if (failed !== undefined) {
          failures.push(failed)
          return failed
        }
        if (tries === MAX_UNMEASURED) {
          throw new Halt(`the case could not be measured (${seen.cause ?? seen.outcome})`)
        }
      }
    },
  }
}

/** A rerun shows the failure when it is at least as bad. An error is no evidence about a score. */
export function judgeLike(original: Observation): Judge {
  return ({ outcome }) => {
    if (outcome === 'skipped') return undefined
    if (original.outcome === 'error') return outcome === 'error'
    if (outcome === 'error') return undefined
    return outcome === 'fail' || outcome === original.outcome
  }
}

export const didNotPass = ({ outcome }: Pick<Observation, 'outcome'>): boolean =>
  outcome !== 'pass' && outcome !== 'skipped'

export function countOf(failures: readonly boolean[]): number {
  return failures.filter(Boolean).length
}

/** Runs it until it passes, at most `times` times, and tells whether it never did. */
export async function alwaysFails(experiment: Experiment, times: number): Promise<boolean> {
  for (let run = 0; run < times; run++) if (!(await experiment.run())) return false
  return true
}

/** Runs it until it fails, at most `times` times, and tells whether it did. */
export async function everFails(experiment: Experiment, times: number): Promise<boolean> {
  for (let run = 0; run < times; run++) if (await experiment.run()) return true
  return false
}
