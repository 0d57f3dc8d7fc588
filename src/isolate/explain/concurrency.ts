import { allEnded } from '../../all-ended.ts'
import { failsOnlyWhen } from '../contrast.ts'
import { alwaysFails, type Experiment, everFails } from '../experiment.ts'
import type { Observation } from '../laboratory.ts'
import { runAfter } from '../sequence.ts'
import { type Explanation, idsOf, type Study } from '../study.ts'

/** Runs the case with its neighbours, at once and one by one. Never wider than the run was. */
export async function explainByConcurrency(study: Study): Promise<Explanation | undefined> {
  const { lab, victim, design, repeated, inquiry } = study
  const neighbours = neighboursOf(study)
  if (neighbours.length === 0) return undefined
  const exposed = besideExperiment(study, neighbours)
  const spared = design('the same cases, one by one', () =>
    runAfter(lab, neighbours, victim.id, lab.cache),
  )
  const { random } = inquiry
  const confirmed =
    (await everFails(exposed, 3)) &&
    (await failsOnlyWhen({ exposed, spared, earlier: repeated.failures, random }))
  if (confirmed) return concurrencyExplanation(study, neighbours)
  study.ruledOut.add('concurrency')
  return undefined
}

export function neighboursOf({ lab, victim, position, inquiry }: Study): string[] {
  const others = [...inquiry.history.entries()]
    .filter(([at, { outcome }]) => at !== position && outcome !== 'skipped')
    .sort(([a], [b]) => Math.abs(a - position) - Math.abs(b - position))
  return idsOf(others.slice(0, lab.widthOf(victim.id) - 1).map(([, past]) => past))
}

export function besideExperiment(
  { lab, victim, design }: Study,
  neighbours: string[],
  how = 'beside',
): Experiment {
  return design(`${how} ${neighbours.length} more at once`, async () => {
    // The case starts last, so that it finds the others in flight. None may outlive a halt.
    const runs = [...neighbours, victim.id].map((id) => lab.run(id, lab.cache))
    return (await allEnded(runs)).at(-1) as Observation
  })
}

function concurrencyExplanation({ victim }: Study, neighbours: string[]): Explanation {
  return {
    verdict: 'concurrency',
    summary: 'Fails only beside other requests, and passes alone: suspect batching in the server.',
    sequence: [...neighbours, victim.id],
    needs: { parallel: neighbours.length + 1 },
    async share(other) {
      if (other.victim.cause !== victim.cause) return undefined
      const own = neighboursOf(other)
      const holds =
        !(await everFails(other.repeated, 2)) &&
        (await alwaysFails(besideExperiment(other, own), 2))
      return holds ? concurrencyExplanation(other, own) : undefined
    },
  }
}
