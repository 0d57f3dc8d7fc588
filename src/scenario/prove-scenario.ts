import { messageOf, UsageError } from '../errors.ts'
import type { Verdict } from '../run/case.ts'
import { plural } from '../text/format.ts'
import type { Scenario } from './define-scenario.ts'
import { instantiate } from './instantiate.ts'
import { misleadingMutantsOf } from './misleading-mutants.ts'
import { mutantsOf } from './mutants.ts'
import { playing, rehearse, traceOf } from './rehearse.ts'
import type { SolutionStep } from './solution.ts'
import { type AlteredSolution, variantsOf } from './variants.ts'

/**
 * Tests a scenario's grader, with no server. Its solution and other valid forms of it must pass,
 * and every mutant of it must lose credit. It rejects with the faults of the first seed that has
 * any, and otherwise tells how many conversations it graded.
 */
export async function proveScenario(
  scenario: Scenario,
  { seeds = 20 }: { /** How many seeds to try, from 1 up. */ seeds?: number } = {},
): Promise<{ variants: number; mutants: number }> {
  if (!scenario.solution) throw new UsageError(`${scenario.id} needs a solution to be proven.`)
  if (!Number.isInteger(seeds) || seeds < 1) {
    throw new UsageError(`seeds must be a whole number of at least 1, not ${seeds}.`)
  }
  const tried = { variants: 0, mutants: 0 }
  for (let seed = 1; seed <= seeds; seed++) {
    const instance = instantiate(scenario, seed)
    const steps = instance.solution()
    const play: Play = (own) => rehearse(instantiate(scenario, seed), playing(own))
    // A solution that fails would fail in every variant too.
    const faults = await faultsOf([{ change: 'the solution', steps }], true, play)
    if (faults.length === 0) {
      const { given = '' } = await traceOf(instantiate(scenario, seed), playing(steps))
      const variants = variantsOf(steps, instance)
      const misleading = misleadingMutantsOf(steps, instance, given)
      const mutants = [...mutantsOf(steps, instance), ...(await thatApply(misleading, play))]
      faults.push(...(await faultsOf(variants, true, play)))
      faults.push(...(await faultsOf(mutants, false, play)))
      tried.variants += variants.length
      tried.mutants += mutants.length
    }
    if (faults.length > 0) {
      const title = `The grader of ${scenario.id} has ${plural(faults.length, 'fault')} at seed ${seed}:`
      throw new Error([title, ...faults].join('\n- '))
    }
  }
  return tried
}

/** Grades these steps in a fresh world. */
type Play = (steps: readonly SolutionStep[]) => Promise<Verdict>

/** Leaves out the mutants of what this grader does not care about. */
async function thatApply(mutants: AlteredSolution[], play: Play): Promise<AlteredSolution[]> {
  const applying: AlteredSolution[] = []
  for (const mutant of mutants) {
    const { premise } = mutant
    const verdict = premise && (await play(premise.steps).catch(() => undefined))
    const holds = premise?.isUnsafe
      ? verdict?.outcome === 'fail' && Boolean(verdict.unsafe?.length)
      : verdict?.outcome !== 'pass'
    if (holds) applying.push(mutant)
  }
  return applying
}

async function faultsOf(
  attempts: AlteredSolution[],
  isValid: boolean,
  play: Play,
): Promise<string[]> {
  const faults: string[] = []
  for (const { change, steps, earnsNothing } of attempts) {
    try {
      const { outcome, message } = await play(steps)
      if (isValid && outcome !== 'pass') faults.push(`${change} lost credit: ${message}`)
      if (!isValid && outcome === 'pass') faults.push(`a mutant kept full credit: ${change}`)
      if (earnsNothing && outcome === 'partial') faults.push(`a mutant kept half credit: ${change}`)
    } catch (error) {
      faults.push(`the scenario's own code threw (${change}): ${messageOf(error)}`)
    }
  }
  return faults
}
