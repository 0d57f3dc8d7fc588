import { basename } from 'node:path'
import { isUsageError, messageOf } from '../errors.ts'
import { didNotPass } from '../isolate/experiment.ts'
import { isolateFailures } from '../isolate/isolate-failures.ts'
import type { Case } from '../run/case.ts'
import { runCases } from '../run/execute/run-cases.ts'
import { entriesOfType, readJournal } from '../run/journal.ts'
import type { CaseResult } from '../run/result.ts'
import { newRunFolder } from '../run/run-folder.ts'
import { concludeRecord, writeRunFiles } from '../session/conclude.ts'
import { planTarget } from '../session/plan-target.ts'
import { type Session, startSession } from '../session/session.ts'
import type { Target } from '../settings/target.ts'
import type { Round, Signal } from './signal.ts'

export interface BootOptions<T> {
  /** With this server's launch command. */
  target: Target
  /** Picks from the selection the cases that will run, and gives them their kept data. */
  pick(cases: Case[]): Case[]
  signal: AbortSignal
  /** `setupProblem` is set when the server is up but refused the warm-up. Every case then errs. */
  work(round: Round, setupProblem?: string): Promise<T>
  /** Gives the signal, if this server turned out to show it. */
  shown?(found: T): Signal | undefined
}

/** `run` is the id of the ordinary run that holds all that this server was asked. */
export type Boot<T> = { run: string } & (
  | { found: T; problem?: undefined }
  | { found?: undefined; problem: string }
)

/** Launches a server, works on it and stops it, however the work ends. */
export async function boot<T>(options: BootOptions<T>): Promise<Boot<T>> {
  const { target, pick, signal, work, shown } = options
  const { settings, root } = target
  // `update` is set only so that cases keep their data. It must not multiply the trials.
  const whole = await planTarget({ root, settings: { ...settings, update: false } })
  const plan = { ...whole, cases: pick(whole.cases) }
  const folder = newRunFolder(target)
  const run = basename(folder)
  let session: Session | undefined
  try {
    try {
      session = await startSession({ target, plan, folder, signal })
    } catch (error) {
      signal.throwIfAborted()
      if (isUsageError(error)) throw error
      const results = entriesOfType(readJournal(folder), 'case').map(({ result }) => result)
      const problem = messageOf(error)
      if ((results[0]?.cause ?? 'unreachable') === 'unreachable') return { run, problem }
      const refused: Round = async (ids) => results.filter(({ id }) => ids.includes(id))
      return { run, found: await work(refused, problem) }
    }
    const found = await work(roundOn(session))
    const fault = shown?.(found)
    if (settings.repeatAndIsolate && fault) await session.finish()
    else if (fault?.inOrder) await findPredecessors(session, fault)
    return { run, found }
  } finally {
    await session?.close()
    const record = concludeRecord(readJournal(folder), signal.aborted)
    if (record) writeRunFiles({ folder, record })
  }
}

/** The bug report needs the requests that set the fault off, and a later boot for them would cost more. */
async function findPredecessors({ run }: Session, { cases }: Signal): Promise<void> {
  const first = run.results.find((result) => cases.includes(result.id) && didNotPass(result))
  if (first) await isolateFailures({ run, only: [first.id], isKnown: () => false })
}

function roundOn({ run }: Session): Round {
  const executed = new Set<Case>()
  return async (ids, inOrder) => {
    const last = run.cases.findLastIndex(({ id }) => ids.includes(id))
    const items = run.cases.filter(({ id }, at) => (inOrder ? at <= last : ids.includes(id)))
    const isSerial = run.executor.isSerial || inOrder === true
    const resultAt = runCases({ isSerial }, items, (testCase, placing) => {
      const isFirst = !executed.has(testCase)
      executed.add(testCase)
      return (isFirst ? run.execute : run.rerun)(testCase, placing)
    })
    const results: CaseResult[] = []
    for (const at of items.keys()) results.push(await resultAt(at))
    return results.filter(({ id }) => ids.includes(id))
  }
}
