import type { RunRecord } from '../src/run/record.ts'
import { type CaseResult, isFailure } from '../src/run/result.ts'
import { type Change, EXCUSES } from '../src/run/sections/gate.ts'

/** What the gate makes of one result. Both are absent when its own outcome stands. */
export interface GateView {
  /** Why a failure does not count. */
  excuse?: string
  /** How it is worse than in the baseline, whatever its outcome. */
  regression?: string
}

export function gateViews({ gate, update, settings }: RunRecord): (result: CaseResult) => GateView {
  const known = new Set(gate?.knownFailures)
  const unconfirmed = new Set(gate?.unconfirmed)
  return (result) => {
    const regression = gate?.evidence?.[result.id]
    if (regression) return { regression }
    if (!isFailure(result, settings.strict)) return {}
    if (update || known.has(result.id)) return { excuse: EXCUSES.known }
    return unconfirmed.has(result.id) ? { excuse: EXCUSES.unconfirmed } : {}
  }
}

export function describeChange({ what, before, after }: Change): string {
  return `${what}: ${before} → ${after}`
}
