import { replyDivergences } from '../probabilities/divergence.ts'
import { describePromptChange } from '../probabilities/prompt-change.ts'
import {
  DEFAULT_LIMIT,
  estimateShift,
  type JudgedShift,
  judgeShift,
  MOST_EXCUSED,
} from '../probabilities/shift.ts'
import type { Pairing } from './pair-runs.ts'

/** How far a run's token probabilities are from its reference's, at one depth. */
export interface DepthShift {
  suite: string
  depth: number
  /** Missing when the two cannot be compared. */
  shift?: JudgedShift
  /** How the two did not read the same tokens, if they did not. */
  promptChange?: string
}

export type ShiftState = JudgedShift['state'] | 'other prompts'

/** Probabilities that moved on another prompt say nothing of the numerics. */
export function stateOf({ shift, promptChange }: DepthShift): ShiftState {
  return !shift || (promptChange && shift.state === 'moved') ? 'other prompts' : shift.state
}

/** What a run's depths come to. Every part of a comparison shows this one verdict. */
export interface ShiftSummary {
  state: ShiftState
  /** The largest KL that says something of the numerics. */
  kl?: number
}

export function summariseShifts(shifts: readonly DepthShift[]): ShiftSummary | undefined {
  const states = shifts.map(stateOf)
  const changed = shifts.some((depth) => depth.shift && stateOf(depth) === 'other prompts')
  if (changed) return { state: 'other prompts' }
  const state = (['moved', 'unclear', 'held', 'other prompts'] as const).find((one) =>
    states.includes(one),
  )
  const kls = shifts.flatMap(({ shift }) => shift?.kl ?? [])
  return state && { state, kl: kls.length > 0 ? Math.max(...kls) : undefined }
}

/** One for each pair of cases that both kept their probabilities. */
export function probabilityShifts({ pairs }: Pairing): DepthShift[] {
  return [...pairs.values()].flatMap(({ before: { first: earlier }, after: { first: later } }) => {
    const [before, after] = [earlier.probabilities, later.probabilities]
    if (!before || !after) return []
    const place = { suite: later.suite, depth: before.depth }
    if (before.exchanges !== after.exchanges) return place
    const shift = estimateShift(
      after.replies.map((reply, at) => replyDivergences(before.replies[at], reply)),
    )
    // A gate has already allowed for the noise that it found.
    const { klLimit, klThreshold = klLimit } = later.metrics
    const own = typeof klThreshold === 'number' ? klThreshold : DEFAULT_LIMIT
    const limit = Math.max(own, Math.min(after.noise ?? 0, MOST_EXCUSED))
    return {
      ...place,
      shift: shift && judgeShift(shift, limit, before.noise),
      promptChange: describePromptChange(before, after),
    }
  })
}
