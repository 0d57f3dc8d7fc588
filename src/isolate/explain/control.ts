import { alwaysFails, didNotPass, type Experiment, everFails } from '../experiment.ts'
import { findPeriod } from '../period.ts'
import type { Explanation, Study } from '../study.ts'
import { periodicExplanation } from './periodic.ts'
import { explainStuckServer } from './stuck.ts'

const CONTROL_RUNS = 4
const STUCK_RUNS = 6

/** For a case that fails every time: does a case that passed before now fail too? */
export async function consultControl(study: Study): Promise<Explanation | undefined> {
  const { inquiry, repeated } = study
  const control = study.control ?? standIn(study)
  if (!control) return undefined
  const from = control.failures.length
  const failed = await everFails(control, inquiry.controlIsSteady ? 1 : CONTROL_RUNS)
  if (failed && (await alwaysFails(control, STUCK_RUNS - 1))) {
    return study.control && explainStuckServer(study)
  }
  if (study.control) study.ruledOut.add('a stuck server')
  inquiry.controlIsSteady ||= !failed
  if (!failed) return undefined

  // Behind a balancer, a case with as many requests as there are replicas meets the bad one each time.
  const pattern = await findPeriod(control, from)
  const last = repeated.observations.at(-1)
  const alike = control.observations.some(({ cause }) => cause === last?.cause)
  if (!pattern || !alike || (last?.totals.requests ?? 0) < 2) return undefined
  return periodicExplanation(study, pattern, 'spans-period')
}

/** A tiny request cannot show a wrong answer, but it can show an error that comes in turns. */
function standIn({ lab, victim, design, caveats }: Study): Experiment | undefined {
  caveats.push('No case passed, so there was no control for the server itself.')
  if (victim.outcome !== 'error' || !lab.ping) return undefined
  return design('control: a tiny request', lab.ping, didNotPass)
}
