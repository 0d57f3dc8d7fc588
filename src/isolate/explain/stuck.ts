import { didNotPass } from '../experiment.ts'
import { nameCases, startedBefore } from '../sequence.ts'
import { type Explanation, idsOf, type Study } from '../study.ts'
import { inconclusive } from './inconclusive.ts'
import { findTrigger } from './restarts.ts'

/** For a server on which the control fails too: finds where in the run it went bad, and why. */
export async function explainStuckServer(study: Study): Promise<Explanation> {
  const { history } = study.inquiry
  const lastGoodAt = await findLastGood(study)
  const firstBadAt = history.findIndex((past, at) => at > lastGoodAt && didNotPass(past))
  const lastGood = history[lastGoodAt]?.id
  const firstBad = history[firstBadAt]?.id
  const upToOnset = firstBad ? [...idsOf(startedBefore(history, firstBadAt)), firstBad] : []
  let advice = study.lab.restart ? '' : ' Give --restart-command to bisect the trigger.'
  let culprits: string[] = []
  let cured = false

  const explanationFor = (other: Study): Explanation | undefined => {
    if (firstBad === undefined || other.position < firstBadAt) return undefined
    const sequence = culprits.length > 0 ? [...culprits, other.victim.id] : upToOnset
    const summary = `The server went bad between ${lastGood} and ${firstBad} and stays bad: a case that passed before now fails too.`
    return { verdict: 'stuck', summary: summary + advice, lastGood, firstBad, culprits, sequence }
  }
  const blocked = (other: Study): Explanation =>
    inconclusive(
      other,
      'No verdict, as the server went bad after this case and stays bad. Restart it, then run tool-eval isolate.',
    )
  const conclude = (): Explanation => ({
    ...(explanationFor(study) ?? blocked(study)),
    share: async (other) => explanationFor(other) ?? (cured ? undefined : blocked(other)),
  })

  study.provisional = conclude()
  const probe = study.control?.id
  const trigger = firstBad && probe && (await findTrigger(study, upToOnset, probe, didNotPass))
  if (trigger === 'incurable') advice = ' A restart does not cure it.'
  if (trigger === 'not-found') advice = ' A restart cures it, and no trigger could be confirmed.'
  if (Array.isArray(trigger)) {
    advice = ` It is set off by ${nameCases(trigger)}, and a restart cures it.`
    culprits = trigger
  }
  cured = Boolean(trigger) && trigger !== 'incurable'
  return conclude()
}

/** The last pass that would not pass now. Later ones may be cases that the fault cannot touch. */
async function findLastGood({ inquiry, lab, control, design }: Study): Promise<number> {
  const rerun = design('last passes, again', (id: string) => lab.run(id, lab.cache), didNotPass)
  for (const [at, { id, outcome }] of [...inquiry.history.entries()].reverse()) {
    if (outcome === 'pass' && (id === control?.id || (await rerun.run(id)))) return at
  }
  return -1
}
