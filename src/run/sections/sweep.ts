import { z } from 'zod'

export const sweepSchema = z.object({
  levels: z.array(z.number()),
  /** The highest level up to which no scenario did worse than at the lowest. */
  breakingPoint: z.number().nullable(),
  /** No degradation was seen directly above the breaking point, so the true one may be higher. */
  atLeast: z.boolean(),
  firstDegradation: z.number().nullable(),
  /** False when a scenario got better again at a higher level. */
  monotonic: z.boolean(),
  /** The scenarios that did so. */
  erratic: z.array(z.string()),
  /** Scenarios that fail at the lowest level, and so say nothing about pressure. */
  alreadyFailing: z.array(z.string()),
  /** Levels at which some case has no score. */
  unmeasured: z.array(z.number()),
})

export type Sweep = z.infer<typeof sweepSchema>
