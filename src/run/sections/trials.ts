import { z } from 'zod'
import { OUTCOMES } from '../result.ts'

const suiteTrialsSchema = z.object({
  suite: z.string(),
  /** Cases with a scored trial. Here a case is a scenario at a level, whatever the trial. */
  cases: z.number(),
  /** From 0 to 100. Each case counts once, with the mean of its scored trials. */
  mean: z.number(),
  /** Where the mean of endless trials of these same cases lies, at 95%. `null` when unknown. */
  interval: z.tuple([z.number(), z.number()]).nullable(),
  /** Chances from 0 to 1, over the `cases` that have `k` scored trials or more. */
  byK: z.array(
    z.object({
      k: z.number(),
      cases: z.number(),
      /** pass@k: at least one of k trials passes. */
      passAtK: z.number(),
      /** pass^k: all k trials pass. */
      passHatK: z.number(),
    }),
  ),
})

export const trialsSchema = z.object({
  /** The most trials that any case had. */
  count: z.number(),
  suites: z.array(suiteTrialsSchema),
  /** Cases whose scored trials did not all end alike, the least steady first. */
  flaky: z.array(
    z.object({
      /** A case id without its `#trial`. */
      case: z.string(),
      passed: z.number(),
      scored: z.number(),
      /** Of every trial, in order. */
      outcomes: z.array(z.enum(OUTCOMES)),
    }),
  ),
})

export type Trials = z.infer<typeof trialsSchema>
