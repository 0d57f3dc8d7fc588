import { divergences } from '../probabilities/divergence.ts'
import { describePromptChange } from '../probabilities/prompt-change.ts'
import {
  DEFAULT_LIMIT,
  estimateShift,
  type JudgedShift,
  judgeShift,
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

/** One for each pair of cases that both kept their probabilities. */
export function probabilityShifts({ pairs }: Pairing): DepthShift[] {
  return [...pairs.values()].flatMap(({ before: { first: earlier }, after: { first: later } }) => {
    const [before, after] = [earlier.probabilities, later.probabilities]
    if (!before || !after) return []
    const place = { suite: later.suite, depth: before.depth }
    if (before.exchanges !== after.exchanges) return place
    const shift = estimateShift(
      after.replies.map(({ positions }, at) =>
        divergences(before.replies[at]?.positions ?? '', positions),
      ),
    )
    const { klLimit } = later.metrics
    const limit = typeof klLimit === 'number' ? klLimit : DEFAULT_LIMIT
    return {
      ...place,
      shift: shift && judgeShift(shift, limit, before.noise),
      promptChange: describePromptChange(before.replies, after.replies),
    }
  })
}
