import { z } from 'zod'
import { judgedFigureSchema } from './speed.ts'

/** Speed and drift against the first baseline, once later ones have replaced it. */
const sinceFirstSchema = z.object({
  run: z.string(),
  speed: z.array(judgedFigureSchema),
  /** The largest mean KL at any depth. */
  kl: z.number().optional(),
})

export type SinceFirst = z.infer<typeof sinceFirstSchema>

export const gateSchema = z.object({
  verdict: z.enum(['pass', 'regressed', 'inconclusive']),
  regressions: z.array(z.string()),
  /** By case id: how each of the regressions is worse. */
  evidence: z.record(z.string(), z.string()).optional(),
  /** By case id: the kind of fault, where only the comparison with the baseline shows it. */
  faults: z.record(z.string(), z.string()).optional(),
  /** Cases that failed as they did in the baseline. */
  knownFailures: z.array(z.string()),
  /** Cases that failed as they never did in the baseline, but not often enough to count. */
  unconfirmed: z.array(z.string()).optional(),
  /** Cases that failed, and that the preset has gained since the baseline was recorded. */
  unrecorded: z.array(z.string()).optional(),
  // These three name cases without their trial.
  /** Cases of another revision than the baseline's. */
  revised: z.array(z.string()).optional(),
  /** Cases that the baseline lacks. */
  added: z.array(z.string()).optional(),
  /** The baseline's cases that a narrowed run did not select. The verdict is then partial. */
  leftOut: z.array(z.string()).optional(),
  /** Why the verdict is what it is, and what it does not cover, one sentence each. */
  reasons: z.array(z.string()),
  /** How the server and its settings differ from the baseline's. */
  changes: z.array(z.object({ what: z.string(), before: z.string(), after: z.string() })),
  /** The smallest drop in score, in points out of 100, that this run could have seen. */
  smallestDetectableDrop: z.number().nullable(),
  /** The id of the run that recorded the baseline. */
  baselineRun: z.string().nullable(),
  /** By case id without the trial: what the model said in the baseline, for those that did not pass. */
  baselineSaid: z.record(z.string(), z.array(z.string())).optional(),
  sinceFirst: sinceFirstSchema.optional(),
})

export type Gate = z.infer<typeof gateSchema>
export type Change = Gate['changes'][number]

/** Why a failure shows as a skip. */
export const EXCUSES = {
  known: 'known failure',
  unconfirmed: "within the baseline's noise",
  unrecorded: 'newer than the baseline',
}

/** A run that records a baseline has this in place of a gate. */
export const updateSchema = z.object({
  file: z.string(),
  /** The run was narrowed by hand, so the baseline's other cases stay. */
  filtered: z.boolean(),
  /** Why nothing was recorded. */
  refusal: z.string().nullable(),
  /** How the run is worse than the old baseline, which it then replaces only after a yes. */
  worse: z.array(z.string()).optional(),
})
