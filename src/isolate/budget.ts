import { plural } from '../text/format.ts'
import { uncachedTokens } from './cost.ts'
import { Halt, type Laboratory, type Observation } from './laboratory.ts'

/** A laboratory that counts what it does. */
export interface MeteredLaboratory extends Laboratory {
  spent: { caseRuns: number; restarts: number; uncachedTokens: number; uncachedIsExact: boolean }
}

export const NOTHING_SPENT: MeteredLaboratory['spent'] = {
  caseRuns: 0,
  restarts: 0,
  uncachedTokens: 0,
  uncachedIsExact: true,
}

/** Halts any experiment that would go past `maxCaseRuns`. `onRun` is told as each one starts. */
export function withRunLimit(
  lab: Laboratory,
  maxCaseRuns: number,
  onRun: () => void,
): MeteredLaboratory {
  const { ping, runInFreshProcess, restart } = lab
  const spent = { ...NOTHING_SPENT }

  function charge(caseRuns: number): void {
    // A restart is of no use unless a case can run after it.
    if (spent.caseRuns + Math.max(1, caseRuns) > maxCaseRuns) {
      throw new Halt(`the budget of ${plural(maxCaseRuns, 'case run')} ran out (--isolate-runs)`)
    }
    spent.caseRuns += caseRuns
    onRun()
  }

  function count(seen: Observation): Observation {
    const { tokens, exact } = uncachedTokens(seen)
    spent.uncachedTokens += tokens
    spent.uncachedIsExact &&= exact
    return seen
  }

  return {
    ...lab,
    spent,
    async run(id, cache, route) {
      charge(1)
      return count(await lab.run(id, cache, route))
    },
    ping:
      ping &&
      (async () => {
        charge(1)
        return count(await ping())
      }),
    runInFreshProcess:
      runInFreshProcess &&
      (async (ids, cache) => {
        charge(ids.length)
        return count(await runInFreshProcess(ids, cache))
      }),
    restart:
      restart &&
      (async () => {
        charge(0)
        await restart()
        spent.restarts++
      }),
  }
}
