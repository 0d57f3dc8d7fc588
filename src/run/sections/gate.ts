// SEAM: wired in already. Its owner replaces this file.
import { z } from 'zod'

export const gateSchema = z.object({
  verdict: z.enum(['pass', 'regressed', 'inconclusive']),
  regressions: z.array(z.string()),
  /** Cases that failed as they did in the baseline. */
  knownFailures: z.array(z.string()),
  /** Why the verdict is what it is, one sentence each. */
  reasons: z.array(z.string()),
  /** How the server and its settings differ from the baseline's. */
  changes: z.array(z.object({ what: z.string(), before: z.string(), after: z.string() })),
  /** The smallest drop in score, in points out of 100, that this run could have seen. */
  smallestDetectableDrop: z.number().nullable(),
  /** The id of the run that recorded the baseline. */
  baselineRun: z.string().nullable(),
})
