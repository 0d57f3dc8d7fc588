import { byCost, isDear } from './cost.ts'
import { didNotPass } from './experiment.ts'
import type { Laboratory, Observation, PastCase } from './laboratory.ts'

/** The cheapest case that passed, and before the victim if any did. */
export function pickControl(history: readonly PastCase[], victim: PastCase): PastCase | undefined {
  const passed = ({ id, outcome }: PastCase): boolean => outcome === 'pass' && id !== victim.id
  const before = history.slice(0, history.indexOf(victim)).filter(passed)
  const candidates = before.length > 0 ? before : history.filter(passed)
  // A case that calls no tool would sail through a fault that only breaks tool calls.
  const talkative = candidates.filter(({ totals }) => totals.requests > 1)
  return (talkative.length > 0 ? talkative : candidates).toSorted(byCost)[0]
}

const hasFiller = (past: PastCase): boolean => isDear(past) && Boolean(past.pressure)

export function nameControl(control: PastCase): string {
  return `control ${control.id}, cold${hasFiller(control) ? ', no filler' : ''}`
}

/**
 * Runs the control cold. A long one goes without its filler, unless that fails twice running:
 * only the case itself has been seen to pass, so only its failure says that the server changed.
 */
export function controlRunner(lab: Laboratory, control: PastCase): () => Promise<Observation> {
  let failures = 0
  return async () => {
    const lightens = hasFiller(control) && failures < 2
    const light = lightens && (await lab.atLevel?.(control.id, null))
    const seen = await lab.run(light || control.id, 'cold')
    if (light) failures = didNotPass(seen) ? failures + 1 : 0
    return seen
  }
}
