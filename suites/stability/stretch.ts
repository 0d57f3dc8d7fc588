import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { runStep } from './run-step.ts'
import { type SoakStep, STEPS_PER_ROUND, trafficStep } from './traffic.ts'
import { checkHealth, isKnownBad } from './watch.ts'

/** One of the equal parts of a timed soak. */
export interface Stretch {
  /** From 1. */
  number: number
  seconds: number
  /** The user's own requests that fall to this stretch. */
  own: readonly SoakStep[]
}

const MIN_SECONDS = 60
/** The record, the journal and the transcripts grow with the cases, and not with the requests. */
const MAX_STRETCHES = 200
const STEPS_PER_OWN_REQUEST = 4

export function splitIntoStretches(seconds: number, own: readonly SoakStep[]): Stretch[] {
  const count = Math.min(MAX_STRETCHES, Math.max(1, Math.floor(seconds / MIN_SECONDS)))
  const share = Math.ceil(own.length / count)
  return Array.from({ length: count }, (_, at) => ({
    number: at + 1,
    seconds: seconds / count,
    own: Array.from(
      { length: share },
      (_, nth) => own[(at * share + nth) % own.length] as SoakStep,
    ),
  }))
}

/** Sends traffic until the time is up. Only a server that has gone bad ends it sooner. */
export async function runStretch(stretch: Stretch, context: CaseContext): Promise<Verdict> {
  const endsAt = performance.now() + stretch.seconds * 1000
  const scenario = `stretch-${stretch.number}`
  let worst: Verdict = { outcome: 'pass' }
  let troubles = 0
  let ownSent = 0

  function* work(): Generator<() => Promise<Verdict | undefined>> {
    // Each of the user's requests is sent, even when the time is up.
    for (let number = 1; performance.now() < endsAt || ownSent < stretch.own.length; number++) {
      const late = performance.now() >= endsAt
      const own = stretch.own[ownSent % stretch.own.length]
      if (!late) {
        yield () => runStep(trafficStep(context.settings.seed, number, stretch.number), context)
      }
      if (own && (late || number % STEPS_PER_OWN_REQUEST === 0)) {
        ownSent++
        yield () => runStep(own, context)
      }
      if (number % STEPS_PER_ROUND === 0) {
        yield () => checkHealth(context, scenario, number / STEPS_PER_ROUND)
      }
    }
    yield () => checkHealth(context, scenario, 0)
  }

  for (const next of work()) {
    context.signal.throwIfAborted()
    const verdict = await next()
    if (!verdict || verdict.outcome === 'pass') continue
    context.metrics.troubles = ++troubles
    if (isKnownBad(context)) return verdict
    if (worst.outcome === 'pass' || (worst.outcome === 'error' && verdict.outcome === 'fail')) {
      worst = verdict
    }
  }
  return worst
}
