import type { CacheMode } from '../client/cache-mode.ts'
import { plural } from '../text/format.ts'
import { alwaysFails, type Experiment } from './experiment.ts'
import { Halt, type Observation } from './laboratory.ts'
import { predecessorsOf, privateCache, runAfter } from './sequence.ts'
import type { Study } from './study.ts'

/** A replay has left the case failing even alone, so nothing more can be compared. */
export class StillFailing extends Halt {}

/** Runs the case after the given ones. */
export type Replay = (before: readonly string[], cache: CacheMode) => Promise<Observation>

const RUNS_BEFORE_CONTROL = 4
const RUNS_AFTER_CONTROL = 16

/** Pollution may linger, so after a failure the case first runs alone until it passes again. */
export function createReplay(study: Study, healthy: () => CacheMode): Replay {
  const { lab, victim, control, design } = study
  const recovering = design('alone, between replays', () => lab.run(victim.id, healthy()))
  let dirty = true
  return async (before, cache) => {
    if (dirty && (await alwaysFails(recovering, RUNS_BEFORE_CONTROL))) {
      // Some pollution goes only when a different request comes.
      await control?.run()
      if (await alwaysFails(recovering, RUNS_AFTER_CONTROL)) {
        throw new StillFailing('the case has failed even alone since a replay')
      }
    }
    const seen = await runAfter(lab, before, victim.id, cache)
    dirty = seen.outcome !== 'pass'
    return seen
  }
}

/** The case in its original place. The first pass through the run serves every open failure. */
export function inOrderExperiment(study: Study, replay?: Replay): Experiment {
  const { inquiry, lab, position, design } = study
  const { history, replayed, open } = inquiry
  const predecessors = predecessorsOf(study)
  const name = `after its ${plural(predecessors.length, 'predecessor')}`
  const experiment: Experiment = design(name, async () => {
    const cache = privateCache(lab)
    if (replay && experiment.observations.length > 0) return replay(predecessors, cache)
    if (replayed.length <= position) {
      const end = [...open].reduce((last, other) => Math.max(last, other.position), position)
      replayed.length = 0
      for (const past of history.slice(0, end + 1)) {
        replayed.push(past.outcome === 'skipped' ? past : await lab.run(past.id, cache))
      }
    }
    return replayed[position] as Observation
  })
  return experiment
}
