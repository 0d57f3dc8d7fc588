import { z } from 'zod'

const scoreAtLength = z.object({
  /** In prompt tokens. For a suite that bins its prompts, the upper end of a bin. */
  length: z.number(),
  /** From 0 to 100, and `null` when no case was scored. */
  score: z.number().nullable(),
  scored: z.number(),
  total: z.number(),
})

/** One entry for each suite whose cases have a length. */
export const lengthsSchema = z.array(
  z.object({
    suite: z.string(),
    /** Over all categories, from the shortest length to the longest. */
    overall: z.array(scoreAtLength),
    /** Each has a score for every length of `overall`. */
    categories: z.array(z.object({ category: z.string(), scores: z.array(scoreAtLength) })),
    /** For a suite with a threshold: the longest length that scores above the threshold, or `null` when none does. */
    effective: z
      .object({
        length: z.number().nullable(),
        threshold: z.number(),
        /** No longer length was scored, so the true one may be higher. */
        atLeast: z.boolean(),
      })
      .optional(),
  }),
)

export type LengthScores = z.infer<typeof lengthsSchema>[number]
