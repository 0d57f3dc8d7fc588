import { z } from 'zod'

/**
 * How many replies there were of each sort. A key lists a request's conditions, and after a colon
 * the reply's defects: `{ "tools call cached chat": 51, "tools call cached chat: leaked-tool-call": 9 }`.
 */
export const replyCountsSchema = z.record(z.string(), z.number().int().min(0).max(1e9))

export type ReplyCounts = z.infer<typeof replyCountsSchema>

const tallySchema = z.object({ bad: z.number(), tries: z.number() })

/** A defect that comes more often than in the baseline. */
const raisedRateSchema = z.object({
  kind: z.string(),
  /** What it was shown to need, such as `cached`. Empty when it needs nothing that we can vary. */
  conditions: z.array(z.string()),
  now: tallySchema,
  baseline: tallySchema,
  /** The same in plain words. */
  summary: z.string(),
})

export const evidenceSchema = z.object({
  /** Every reply of the run: to cases, their controls, reruns and follow-ups. */
  replies: replyCountsSchema,
  /** By case id: the replies to tries that have no result in the record, such as those made alone. */
  tries: z.record(z.string(), replyCountsSchema).optional(),
  raised: z.array(raisedRateSchema).optional(),
  /** The lowest rates of a defect that a gate would have caught nine times in ten. */
  caught: z
    .object({
      replies: z.number().optional(),
      calls: z.number().optional(),
      cachedCalls: z.number().optional(),
    })
    .optional(),
})

export type RunEvidence = z.infer<typeof evidenceSchema>
export type RaisedRate = z.infer<typeof raisedRateSchema>
