import { isUsageError } from '../errors.ts'
import { isolateFailures } from '../isolate/isolate-failures.ts'
import type { Equipment } from '../isolate/real-laboratory.ts'
import { planCases } from '../plan/plan-cases.ts'
import type { Run } from '../run/open-run.ts'
import type { Plan } from '../run/plan.ts'
import type { CaseResult } from '../run/result.ts'
import type { Suite } from '../run/suite.ts'
import { freshProcessFor } from './fresh-process.ts'

/** Called once after a target's last case, while its server is still up. */
export async function isolateAfterRun(
  run: Run,
  plan: Plan,
  { restart, isKnown }: Pick<Equipment, 'restart'> & { isKnown(result: CaseResult): boolean },
): Promise<void> {
  if (run.server.facts.url === '') {
    const message = 'this run read saved results, so there is no server to isolate a failure on.'
    run.journal({ type: 'warning', message })
    return
  }
  const runInFreshProcess = freshProcessFor(run.target, run.server)
  const equipment = { restart, runInFreshProcess, planCase: plannerFor(plan) }
  await isolateFailures({ ...equipment, run, isKnown })
}

export function plannerFor({ context, suites }: Plan): Equipment['planCase'] {
  return async (id, level) => {
    const pressure = { contextPressure: level ?? undefined, contextPressureSweep: undefined }
    const settings = { ...context.settings, ...pressure, cases: [id], update: false }
    try {
      const suiteOf = async (name: string) => suites.get(name) as Suite
      return (await planCases({ ...context, settings }, suiteOf)).cases[0]
    } catch (error) {
      // The suite has levels of its own, and not this one.
      if (isUsageError(error)) return undefined
      throw error
    }
  }
}
