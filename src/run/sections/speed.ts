import { z } from 'zod'

/** One speed of a server, measured one or more times. More is better in each. */
export const speedFigureSchema = z.object({
  /**
   * `prefill` and `decode` are tokens a second over all requests. `cache` is the share of a
   * conversation that its next turn reused, and `drafts` the share of drafted tokens that were accepted.
   */
  kind: z.enum(['prefill', 'decode', 'cache', 'drafts']),
  /** The prompt length that it was planned at, and 0 for a short prompt. */
  depth: z.number(),
  /** How many requests were sent at once. */
  width: z.number(),
  /** The median of the samples. */
  value: z.number(),
  samples: z.array(z.number()).max(1000),
})

/** A figure as a run has it. The last two keys are set when the baseline has the same figure. */
export const judgedFigureSchema = speedFigureSchema.extend({
  before: z.number().optional(),
  /** `worse` is beyond noise but too small to fail. `unjudged` could not be told from noise. */
  change: z.enum(['same', 'better', 'worse', 'regressed', 'unjudged']).optional(),
})

export type SpeedFigure = z.infer<typeof speedFigureSchema>
export type JudgedFigure = z.infer<typeof judgedFigureSchema>

/** Equal for two measurements of the same thing. */
export function figureKey({ kind, depth, width }: Omit<SpeedFigure, 'value' | 'samples'>): string {
  return `${kind} ${depth} ${width}`
}

/** Each figure once. Of two measurements the later stands. */
export function latestFigures<Figure extends SpeedFigure>(figures: readonly Figure[]): Figure[] {
  return [...new Map(figures.map((figure) => [figureKey(figure), figure])).values()]
}
