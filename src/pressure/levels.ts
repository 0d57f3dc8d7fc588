import { UsageError } from '../errors.ts'
import type { Settings } from '../settings/schema.ts'
import { round } from '../stats/summary.ts'

/** The levels to run, rising. `null` stands for no pressure. */
export function levelsOf(
  settings: Settings,
  wanted?: { pressure: number | null }[],
): (number | null)[] {
  if (wanted) return [...new Set(wanted.map(({ pressure }) => pressure))]
  const { contextPressure, contextPressureSweep, sweepSteps } = settings
  if (!contextPressureSweep) return [contextPressure ?? null]

  const [low, high] = contextPressureSweep
  const step = (high - low) / (sweepSteps - 1)
  // Whole percents read best. A finer sweep gets the digits that keep its levels apart.
  for (const digits of [2, 3, 4]) {
    const levels = Array.from({ length: sweepSteps }, (_, at) => round(low + at * step, digits))
    const keepsEnds = levels[0] === low && levels.at(-1) === high
    if (keepsEnds && new Set(levels).size === sweepSteps) return levels
  }
  throw new UsageError(
    `${sweepSteps} levels do not fit from ${low} to ${high}. Lower --sweep-steps.`,
  )
}
