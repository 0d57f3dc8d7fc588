import type { CacheMode } from '../../client/cache-mode.ts'
import { failsOnlyWhen } from '../contrast.ts'
import { alwaysFails, everFails } from '../experiment.ts'
import { findCulprits } from '../find-culprits.ts'
import { createReplay, inOrderExperiment, type Replay } from '../replay.ts'
import { nameCases, predecessorsOf, privateCache } from '../sequence.ts'
import type { Explanation, Study } from '../study.ts'
import { cacheExplanation, missedCache } from './cache-explanation.ts'
import { explainByLeakFrom } from './client-state.ts'

/** The way in which the case is known to pass alone. */
export interface PassesAlone {
  cache(): CacheMode
  /** Its results that way so far. */
  earlier: readonly boolean[]
}

/** Up to this many predecessors a second replay is cheap, and it catches pollution that can miss. */
const SHORT_REPLAY = 10

/** Replays the case's predecessors, and bisects them if it fails. */
export async function explainByOrder(
  study: Study,
  health: PassesAlone,
): Promise<Explanation | undefined> {
  const { lab, design } = study
  const predecessors = predecessorsOf(study)
  if (predecessors.length === 0) return undefined
  const replay = createReplay(study, health.cache)
  const inOrder = inOrderExperiment(study, replay)
  if (!(await everFails(inOrder, predecessors.length <= SHORT_REPLAY ? 2 : 1))) {
    study.ruledOut.add('the order')
    return undefined
  }

  study.suspects = predecessors
  const bisecting = design('after fewer of them', (ids: readonly string[]) =>
    replay(ids, privateCache(lab)),
  )
  let explanation: Explanation | undefined
  await findCulprits({
    candidates: predecessors,
    async breaks(ids) {
      const failed = await bisecting.run(ids)
      if (failed) study.suspects = [...ids]
      return failed
    },
    async confirm(ids) {
      explanation = await confirm(study, [...ids], replay, health)
      return explanation !== undefined
    },
  })
  study.suspects = undefined
  return explanation
}

/** Runs the case with and without the suspects. Cold comes first, since `cache` outranks `polluted`. */
async function confirm(
  study: Study,
  culprits: string[],
  replay: Replay,
  { cache, earlier }: PassesAlone,
): Promise<Explanation | undefined> {
  const { lab, design } = study
  const { random } = study.inquiry
  const names = nameCases(culprits)
  const cold = design(`after ${names}, cold`, () => replay(culprits, 'cold'))
  const warm = design(`after ${names}, warm`, () => replay(culprits, privateCache(lab)))
  const without = design(`without ${names}`, () => replay([], cache()))
  const onlyAfter = { spared: without, earlier, random }

  if (await failsOnlyWhen({ ...onlyAfter, exposed: cold })) {
    study.provisional = pollutedExplanation(study, culprits)
    return (await explainByLeakFrom(study, culprits)) ?? study.provisional
  }
  if (lab.cache === 'cold' || !(await everFails(warm, 2))) return undefined
  if (!(await failsOnlyWhen({ ...onlyAfter, exposed: warm }))) return undefined
  const byCache =
    !missedCache(warm) && (await failsOnlyWhen({ exposed: warm, spared: cold, random }))
  return byCache ? cacheExplanation(study, warm, culprits) : pollutedExplanation(study, culprits)
}

function pollutedExplanation({ victim }: Study, culprits: string[]): Explanation {
  const names = nameCases(culprits)
  return {
    verdict: 'polluted',
    summary: `Passes alone and fails after ${names}: the server carries something over between requests.`,
    culprits,
    sequence: [...culprits, victim.id],
    async share(other) {
      const { lab, design, repeated } = other
      const before = predecessorsOf(other)
      const related = other.victim.cause === victim.cause
      if (!related || !culprits.every((id) => before.includes(id))) return undefined
      if (await everFails(repeated, 3)) return undefined
      const replay = createReplay(other, () => lab.cache)
      const after = design(`after ${names}, cold`, () => replay(culprits, 'cold'))
      return (await alwaysFails(after, 3)) ? pollutedExplanation(other, culprits) : undefined
    },
  }
}
