import { plural } from '../text/format.ts'
import { Halt, type Laboratory } from './laboratory.ts'

/** A laboratory that counts what it does. */
export interface MeteredLaboratory extends Laboratory {
  spent: { caseRuns: number; restarts: number }
}

/** Halts any experiment that would go past `maxCaseRuns`. `onRun` is told as each one starts. */
export function withBudget(
  lab: Laboratory,
  maxCaseRuns: number,
  onRun: () => void,
): MeteredLaboratory {
  const { ping, runInFreshProcess, restart } = lab
  const spent = { caseRuns: 0, restarts: 0 }

  function charge(caseRuns: number): void {
    // A restart is of no use unless a case can run after it.
    if (spent.caseRuns + Math.max(1, caseRuns) > maxCaseRuns) {
      throw new Halt(`the budget of ${plural(maxCaseRuns, 'case run')} ran out (--isolate-runs)`)
    }
    spent.caseRuns += caseRuns
    onRun()
  }

  return {
    ...lab,
    spent,
    async run(id, cache) {
      charge(1)
      return lab.run(id, cache)
    },
    ping:
      ping &&
      (async () => {
        charge(1)
        return ping()
      }),
    runInFreshProcess:
      runInFreshProcess &&
      (async (ids, cache) => {
        charge(ids.length)
        return runInFreshProcess(ids, cache)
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
