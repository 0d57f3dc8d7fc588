// SEAM: wired in already. Its owner replaces this file.
import { z } from 'zod'

export const diagnosisSchema = z.object({
  case: z.string(),
  verdict: z.enum([
    'consistent',
    'periodic',
    'polluted',
    'cache',
    'concurrency',
    'client-state',
    'stuck',
    'flaky',
    'inconclusive',
  ]),
  culprits: z.array(z.string()),
  reproduce: z.string(),
  /** One plain sentence. */
  summary: z.string(),
  experiments: z.array(
    z.object({
      name: z.string(),
      outcomes: z.array(z.enum(['pass', 'partial', 'fail', 'error', 'skipped'])),
    }),
  ),
})

/** What the experiments cost, against their budget. */
export const isolationSchema = z.object({ caseRuns: z.number() })
