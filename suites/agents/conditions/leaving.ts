import { setTimeout as sleep } from 'node:timers/promises'
import { durationOf } from '../../../src/client/duration.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import { readOccupancy } from '../../../src/server/occupancy.ts'
import { formatDuration, plural } from '../../../src/text/format.ts'
import { blame, checkPlainRequests, type Trouble, withSign } from './attempt.ts'
import { type Played, playSession, toSteps } from './session.ts'
import { describeTraits, type RequestTrait } from './traits.ts'

/** How many leave at once, and each kind does so twice. */
export const LEAVERS = { 'leaves-output': 8, 'leaves-prefill': 2 } satisfies Partial<
  Record<RequestTrait, number>
>
type Leaving = keyof typeof LEAVERS
/** llama.cpp looks for a client that has gone once a second. */
const GRACE_MS = 3000
const LOOK_EVERY_MS = 50
/** With no gauge, later requests must wait this much longer than before, on top of the grace. */
const WAIT_FACTOR = 4
const AFTERWARDS = toSteps([[[], [], [], []]])

export async function runLeaving(context: CaseContext): Promise<Verdict> {
  const askOthers = (round: number): Promise<Played[]> =>
    playSession(context, AFTERWARDS, { round, burst: true })
  const before = await askOthers(0)
  // Some gauges are stale for a while even after a request that ended well.
  const hasGauge = (await stillHeld(context)) === 0
  const patienceMs = GRACE_MS + WAIT_FACTOR * slowestOf(before)
  const workedBefore = context.baseline.kept.length > 0

  for (const [kind, count] of Object.entries(LEAVERS) as [Leaving, number][]) {
    const signs: Trouble[] = []
    let requests: SentRequest[] = []
    for (let round = 1; round <= (signs.length > 0 ? 3 : 2) && signs.length < 2; round++) {
      const leavers = toSteps([Array<RequestTrait[]>(count).fill([kind])])
      const left = await playSession(context, leavers, { round, burst: true })
      // A prefill ends only with its chunk, which the later requests have to wait for.
      const isPrompt = kind === 'leaves-output'
      const heldAtOnce = hasGauge && isPrompt ? await stillHeld(context) : 0
      const after = await askOthers(round)
      const failed = after.find(({ trouble }) => trouble?.isServers)
      const held = heldAtOnce || (hasGauge ? await stillHeld(context) : 0)
      const waitedMs = isPrompt ? slowestOf(after) : 0
      const trouble = failed?.trouble ?? findHeldSlots(held ?? 0, waitedMs, patienceMs)
      if (!trouble) continue
      signs.push(trouble)
      requests = [...left, { ...(failed ?? after[0]), trouble }].flatMap(withSign)
      if (trouble.cause === 'timeout') signs.push(trouble)
    }
    const [trouble, again] = signs
    if (!trouble || !again) continue
    const wasBroken =
      before.some((one) => one.trouble?.isServers) && (await checkPlainRequests(context))
    const trigger = wasBroken ? undefined : `after ${describeTraits([kind])}`
    return blame(context, { trouble, trigger, workedBefore, requests })
  }
  context.baseline.keep(true)
  if (!hasGauge)
    context.uncovered('abandoned requests that slow nobody, as the server has no gauge')
  return { outcome: 'pass' }
}

const slowestOf = (played: readonly Played[]): number =>
  Math.max(0, ...played.flatMap(({ exchange }) => (exchange ? durationOf(exchange) : [])))

/** How many requests the server holds once the grace is over. `undefined` when it does not tell. */
async function stillHeld({ server, signal }: CaseContext): Promise<number | undefined> {
  const until = performance.now() + GRACE_MS
  for (;;) {
    const seen = await readOccupancy(server, signal)
    if (!seen?.others || performance.now() > until) return seen?.others
    await sleep(LOOK_EVERY_MS, undefined, { signal })
  }
}

function findHeldSlots(held: number, waitedMs: number, patienceMs: number): Trouble | undefined {
  if (held === 0 && waitedMs <= patienceMs) return undefined
  const seen =
    held > 0
      ? `the server still works on ${plural(held, 'request')} ${formatDuration(GRACE_MS)} after the last client left`
      : `short requests wait ${formatDuration(waitedMs)} once the clients have left`
  return {
    ...{ outcome: 'fail', cause: 'protocol-violation', isServers: true },
    effect: 'Slots stay taken',
    message: `${seen}. Agents cancel often, so the slots will fill. A gateway that does not pass the cancellation on does the same.`,
    sign:
      held > 0
        ? { is: 'still-running', seconds: GRACE_MS / 1000 }
        : { is: 'slow', seconds: patienceMs / 1000 },
  }
}
