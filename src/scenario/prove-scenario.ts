import { messageOf, UsageError } from '../errors.ts'
import { plural } from '../text/format.ts'
import type { Scenario } from './define-scenario.ts'
import { instantiate } from './instantiate.ts'
import { mutantsOf } from './mutants.ts'
import { rehearse } from './rehearse.ts'
import { playSolution } from './solution.ts'
import { type Attempt, variantsOf } from './variants.ts'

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
    const steps = scenario.solution(instance.values)
    const variants = variantsOf(steps)
    const mutants = mutantsOf(steps, instance)
    // A solution that fails would fail in every variant too.
    const faults = await faultsOf([{ change: 'the solution', steps }], true, scenario, seed)
    if (faults.length === 0) {
      faults.push(...(await faultsOf(variants, true, scenario, seed)))
      faults.push(...(await faultsOf(mutants, false, scenario, seed)))
    }
    if (faults.length > 0) {
      const title = `The grader of ${scenario.id} has ${plural(faults.length, 'fault')} at seed ${seed}:`
      throw new Error([title, ...faults].join('\n- '))
    }
    tried.variants += variants.length
    tried.mutants += mutants.length
  }
  return tried
}

async function faultsOf(
  attempts: Attempt[],
  isValid: boolean,
  scenario: Scenario,
  seed: number,
): Promise<string[]> {
  const faults: string[] = []
  for (const { change, steps } of attempts) {
    try {
      const { outcome, message } = await rehearse(instantiate(scenario, seed), ({ messages }) =>
        playSolution(steps, messages),
      )
      if (isValid && outcome !== 'pass') faults.push(`${change} lost credit: ${message}`)
      if (!isValid && outcome === 'pass') faults.push(`a mutant kept full credit: ${change}`)
    } catch (error) {
      faults.push(`the scenario's own code threw (${change}): ${messageOf(error)}`)
    }
  }
  return faults
}
