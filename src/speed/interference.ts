import { cpus } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import type { CaseContext } from '../run/case.ts'
import { servesOthers } from '../server/occupancy.ts'
import { sum } from '../stats/summary.ts'

/** What besides the server's own code may have slowed it. */
export interface Interference {
  /** `undefined` when the server does not tell. */
  hasOthers: boolean | undefined
  /** The share of this machine's processors that was in use. 0 when the server is elsewhere. */
  machineLoad: number
}

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/

export const isServingOthers = ({ server, signal }: CaseContext) => servesOthers(server, signal)

/** Leaves the server idle for a while, and sees who else is at work. */
export async function watchIdle(context: CaseContext, ms: number): Promise<Interference> {
  const before = processorTimes()
  await sleep(ms, undefined, { signal: context.signal })
  const after = processorTimes()
  const isHere = LOOPBACK.test(new URL(context.server.facts.url).hostname)
  const load = (after.busy - before.busy) / Math.max(1, after.all - before.all)
  return { hasOthers: await isServingOthers(context), machineLoad: isHere ? load : 0 }
}

function processorTimes(): { busy: number; all: number } {
  const times = cpus().map((cpu) => cpu.times)
  const all = sum(times.flatMap((each) => Object.values(each)))
  return { all, busy: all - sum(times.map(({ idle }) => idle)) }
}
