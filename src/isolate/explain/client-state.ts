import { failsOnlyWhen, shareFailed } from '../contrast.ts'
import { alwaysFails } from '../experiment.ts'
import { findCulprits } from '../find-culprits.ts'
import { Halt } from '../laboratory.ts'
import { nameCases, predecessorsOf } from '../sequence.ts'
import type { Explanation, Study } from '../study.ts'

/** For a case that fails in this process: does it pass in a new one, and what spoils it? */
export async function explainByClientState(study: Study): Promise<Explanation | undefined> {
  const { lab, victim, design, repeated } = study
  const { runInFreshProcess } = lab
  if (!runInFreshProcess) return undefined
  const afresh = (before: readonly string[] = []) =>
    runInFreshProcess([...before, victim.id], lab.cache)
  const fresh = design('in a fresh process', () => afresh())
  // Code that only Vite can load is no reason to give up the other experiments.
  const failsThere = await alwaysFails(fresh, 2).catch((error: unknown) => {
    if (!(error instanceof Halt)) throw error
    study.caveats.push(`State in your own code is not ruled out, as ${error.message}.`)
  })
  if (failsThere === undefined) return undefined
  // Runs from before the state went bad would water the comparison down.
  const exposed =
    shareFailed(repeated.failures) >= 0.4
      ? repeated
      : design('in this process', () => lab.run(victim.id, lab.cache))
  const { random } = study.inquiry
  if (failsThere || !(await failsOnlyWhen({ exposed, spared: fresh, random }))) {
    study.ruledOut.add('state in your own code')
    return undefined
  }

  const predecessors = predecessorsOf(study)
  study.provisional = {
    ...clientStateExplanation(study, []),
    sequence: [...predecessors, victim.id],
  }
  const twice = design('twice in a fresh process', () => afresh([victim.id]))
  if (await alwaysFails(twice, 2)) return clientStateExplanation(study, [victim.id])
  const bisecting = design('fresh process, after some predecessors', afresh)
  const culprits =
    (await bisecting.run(predecessors)) &&
    (await findCulprits({
      candidates: predecessors,
      breaks: bisecting.run,
      confirm: async (ids) => (await bisecting.run(ids)) && bisecting.run(ids),
    }))
  return culprits ? clientStateExplanation(study, [...culprits]) : study.provisional
}

/** For a case that fails after `culprits`: does it still, when only the server links them? */
export async function explainByLeakFrom(
  study: Study,
  culprits: string[],
): Promise<Explanation | undefined> {
  const { lab, victim, design } = study
  const { runInFreshProcess } = lab
  if (!runInFreshProcess) return undefined
  const apart = design('the same, each in a fresh process', async () => {
    await runInFreshProcess(culprits, 'cold')
    return runInFreshProcess([victim.id], 'cold')
  })
  let lead = 0
  while (Math.abs(lead) < 2) lead += (await apart.run()) ? 1 : -1
  return lead < 0 ? clientStateExplanation(study, culprits) : undefined
}

function clientStateExplanation({ victim }: Study, culprits: string[]): Explanation {
  const source = culprits[0] === victim.id ? 'its own earlier run' : nameCases(culprits)
  return {
    verdict: 'client-state',
    summary: `Passes in a fresh process, so a scenario or mock keeps state${source && ` from ${source}`}: create that state in setup().`,
    culprits,
    sequence: [...culprits, victim.id],
  }
}
