import { z } from 'zod'
import { OUTCOMES } from '../result.ts'

export const VERDICTS = [
  'consistent',
  'periodic',
  'polluted',
  'cache',
  'concurrency',
  'client-state',
  'stuck',
  'flaky',
  'inconclusive',
] as const

/** A pressure level, of which 0 is none, and the size of the first prompt there. */
const edgeSchema = z.object({ level: z.number(), tokens: z.number().nullable() })

export const diagnosisSchema = z.object({
  case: z.string(),
  verdict: z.enum(VERDICTS),
  /** The cases that must run first for it to fail, in order. */
  culprits: z.array(z.string()),
  reproduce: z.string(),
  /** One plain sentence. */
  summary: z.string(),
  experiments: z.array(z.object({ name: z.string(), outcomes: z.array(z.enum(OUTCOMES)) })),
  /** The case whose diagnosis holds the main experiments for this one too. */
  sharedWith: z.string().optional(),
  /** For `periodic`, in runs. */
  period: z.number().optional(),
  /** For `flaky`: the share of runs that failed, with its 95% interval. */
  rate: z.object({ value: z.number(), low: z.number(), high: z.number() }).optional(),
  /** For `stuck`. */
  lastGood: z.string().optional(),
  firstBad: z.string().optional(),
  /** For `consistent`: where it starts to fail, and another way to send it on which it passes. */
  cliff: z.object({ holds: edgeSchema, fails: edgeSchema }).optional(),
  passesWith: z.object({ stream: z.boolean().optional(), api: z.string().optional() }).optional(),
  /** How often to send the case for the failure to show, when once is not enough. */
  rounds: z.number().int().optional(),
  /** The kept requests of the cases that show the failure together, by path in the run's folder. */
  requests: z.array(z.object({ case: z.string(), path: z.string() })).optional(),
})

/** What the experiments cost, against their budget. */
export const isolationSchema = z.object({
  /** How many cases there were to diagnose. After Ctrl-C there are fewer diagnoses. */
  failures: z.number(),
  /** Cases left out because they failed in the baseline too. */
  knownFailures: z.number(),
  caseRuns: z.number(),
  restarts: z.number(),
  /** Prompt tokens that were prefilled. Where that is not exact, it is an upper bound. */
  uncachedTokens: z.number().optional(),
  uncachedIsExact: z.boolean().optional(),
  durationMs: z.number(),
  budget: z.object({ caseRuns: z.number(), minutes: z.number() }),
})

export type Diagnosis = z.infer<typeof diagnosisSchema>
export type Isolation = z.infer<typeof isolationSchema>
