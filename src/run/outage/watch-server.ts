import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from '../../client/client.ts'
import { InfraError, ifUsable, messageOf } from '../../errors.ts'
import type { Server } from '../../server/connect.ts'
import { withSend } from '../../server/with-send.ts'
import { plural } from '../../text/format.ts'
import type { Case } from '../case.ts'
import { readEvidence, type SaveEvidence } from '../evidence-files.ts'
import type { JournalEntry } from '../journal.ts'
import type { SentRequest } from '../request-log.ts'
import { resultOf, UNTRIED } from '../result.ts'
import { type CaseEnvironment, type CaseRun, runCase } from '../run-case.ts'
import type { Outage, Suspect } from '../sections/outage.ts'
import { createRefusalConfirmer } from './confirm-refusal.ts'
import { blameForCrash, verdictOfOutage } from './describe-outage.ts'
import { createPulse, type Death, type WatchedRequest } from './pulse.ts'
import { recordOutage } from './record-outage.ts'
import { findError, requestOfSent } from './send-again.ts'

interface WatchOptions {
  server: Server
  folder: string
  signal: AbortSignal
  /** Those of the run that this one resumes. */
  earlier: readonly Outage[]
  /** Absent when the server is not ours to restart. */
  restart?(): Promise<void>
  /** The server outlives the run, so it is restarted even when the run has no more use for it. */
  isLeftRunning: boolean
  journal(entry: JournalEntry): void
  saveEvidence: SaveEvidence
}

/**
 * Tells an outage from a request that kills the server. After a death it sends the suspects again,
 * at once if it can restart the server, and otherwise when the run is resumed.
 */
export interface ServerWatch {
  /** As `runCase`. A case that a death cut short is run again, or else is an error. */
  runCase(testCase: Case, environment: CaseEnvironment): Promise<CaseRun>
  /** Whether the server is still up. With `looks` it is asked, in case its last reply killed it. */
  isUp(looks: boolean): Promise<boolean>
}

/** A boot may take a quarter of an hour. */
const MAX_RESTARTS = 2
/** An engine may die a moment after its reply. */
const DYING_MS = 100
const LOOK_MS = 5000

export function watchServer(options: WatchOptions): ServerWatch {
  const { server, folder, signal, restart, journal, saveEvidence } = options
  const outages = [...options.earlier]
  const firstKeys = new WeakMap<SentRequest, string>()
  const confirmRefusal = createRefusalConfirmer(signal)
  const note = (text: string): void => journal({ type: 'note', text })
  let pulse = createPulse(server.client, signal)
  let restarts = 0
  /** Set once the run has given up on the server. */
  let final: Outage | undefined
  let handled: Death | undefined
  let recovery: Promise<void> | undefined

  async function sendAgain({ case: id, key, requests: path }: Suspect): Promise<void> {
    const [kept] = (path && ifUsable(() => readEvidence(folder, path).requests)) || []
    const request = kept && requestOfSent(kept.path, kept.body)
    const onRequest = (sent: SentRequest): void => void firstKeys.set(sent, key)
    if (request) await findError(pulse.sendFor(id), request, { signal, onRequest })
  }

  /** Each suspect goes alone, and then all go together, since it may take company to kill. */
  async function retry(outage: Outage): Promise<void> {
    // What is new in a request is the likeliest cause, and the first death ends the search.
    const suspects = outage.suspects.toSorted((a, b) => Number(!a.firsts) - Number(!b.firsts))
    if (await pulse.check()) {
      final = outage
      return
    }
    note(`sending ${plural(suspects.length, 'request')} again, to see if the server dies again`)
    for (const round of [...suspects.map((one) => [one]), ...(suspects[1] ? [suspects] : [])]) {
      await Promise.all(round.map(sendAgain))
      await sleep(DYING_MS, undefined, { signal })
      const death = await pulse.check()
      if (death) return recover(death)
      pulse.forget()
    }
    journal({ type: 'outage-cleared' })
  }

  async function recover(death: Death): Promise<void> {
    handled = death
    const outage = recordOutage(death, outages, saveEvidence, ({ sent }) => firstKeys.get(sent))
    outages.push(outage)
    journal({ type: 'outage', outage })
    const goesOn = !outage.crash && restarts++ < MAX_RESTARTS
    const isBack = (goesOn || options.isLeftRunning) && (await tryRestart())
    if (!goesOn || !isBack) {
      final = outage
      return
    }
    pulse = createPulse(server.client, signal)
    await retry(outage)
  }

  async function tryRestart(): Promise<boolean> {
    if (!restart) return false
    note('the server stopped answering, and is being restarted')
    try {
      await restart()
      return true
    } catch (error) {
      signal.throwIfAborted()
      journal({ type: 'warning', message: `the restart failed: ${messageOf(error)}` })
      return false
    }
  }

  /** Waits until the server is back or given up. Every case waits here, so nothing else is sent meanwhile. */
  async function whenSettled(): Promise<void> {
    const last = outages.at(-1)
    recovery ??= last && !last.cleared && !last.crash ? retry(last) : Promise.resolve()
    for (let awaited: typeof recovery | undefined; awaited !== recovery; ) {
      awaited = recovery
      await awaited
      const death = pulse.death()
      if (awaited === recovery && !final && death && death !== handled) recovery = recover(death)
    }
  }

  function withoutServer(testCase: Case): CaseRun {
    const verdict = final && !final.crash ? verdictOfOutage(final) : UNTRIED
    const result = blameForCrash(resultOf(testCase, verdict), outages)
    const transcript = { case: testCase.id, entries: [] }
    return { result, transcript, sent: { requests: [] }, served: { answered: [], identity: [] } }
  }

  async function runWatched(testCase: Case, environment: CaseEnvironment): Promise<CaseRun> {
    await whenSettled()
    if (final || outages.some(({ crash }) => crash?.cases[0] === testCase.id)) {
      return withoutServer(testCase)
    }
    const life = pulse
    const failures: WatchedRequest[] = []
    let [isCutShort, hasEnded] = [false, false]
    const send: Client['send'] = async (request, sendOptions) => {
      // What cases share, such as a sizer, may keep this server past the case and past a restart.
      const watched = (hasEnded ? pulse : life).sendFor(testCase.id, (one) => failures.push(one))
      try {
        return await watched(request, sendOptions)
      } catch (error) {
        isCutShort ||= error instanceof InfraError && life.death() !== undefined
        throw error
      }
    }
    const ran = await runCase(testCase, { ...environment, server: withSend(server, send) })

    const { outcome, cause, fault, message } = ran.result
    const failed = failures.find(({ error }) => error?.code === cause && error.fault === fault)
    if (outcome === 'error' && failed && testCase.answeredInBaseline) {
      ran.result.regression = await confirmRefusal(failed, send)
    }
    hasEnded = true
    if (!isCutShort) return ran
    await whenSettled()
    if (!final) return runWatched(testCase, environment)
    // Whatever else a case made of a dead server's errors, it measured nothing.
    const { result } = withoutServer(testCase)
    if (result.outcome !== 'error') return { ...ran, result, evidence: undefined, kept: undefined }
    const own = outcome === 'error' ? { cause, message } : {}
    const { totals, startedAt, durationMs, excerpt } = ran.result
    const facts = { totals, startedAt, durationMs, excerpt }
    return { ...ran, result: { ...result, ...facts, ...own }, evidence: ran.sent, kept: undefined }
  }

  async function isListening(): Promise<boolean> {
    const { connection } = server
    const limit = AbortSignal.any([signal, AbortSignal.timeout(LOOK_MS)])
    try {
      const { statusCode, body } = await connection.send(connection.api('/models'), {
        signal: limit,
      })
      await body.dump()
      return statusCode < 500
    } catch {
      return false
    }
  }

  return {
    runCase: runWatched,
    async isUp(looks) {
      if (server.facts.url === '') return true
      await whenSettled()
      if (!final && (pulse.isInDoubt() || (looks && !(await isListening())))) await pulse.check()
      await whenSettled()
      return !final
    },
  }
}
