import { z } from 'zod'
import { replyCountsSchema } from './evidence.ts'
import { probabilitiesSchema } from './probabilities.ts'
import { speedFigureSchema } from './speed.ts'

export const BASELINE_FORMAT_VERSION = 1

const caseSchema = z.object({
  /** One for each trial, best first. A skipped case has none. */
  scores: z.array(z.number().min(0).max(1)).max(1000),
  /** Those of the scores that were not taken because the case had failed. By default all. */
  fairScores: z.array(z.number().min(0).max(1)).max(1000).optional(),
  revision: z.string(),
  /** Of the first request, when every trial agreed. */
  promptTokens: z.number().optional(),
  /** The kinds of server defect that any trial showed. */
  defects: z.array(z.string()).optional(),
  /** Each kind of failure among its trials, with the largest size that it had. */
  failures: z.array(z.object({ kind: z.string(), size: z.number().optional() })).optional(),
  /** Over all trials. Absent in older baselines. */
  replies: replyCountsSchema.optional(),
  metrics: z.record(z.string(), z.object({ median: z.number(), sd: z.number() })).optional(),
  /** The case's own data: each distinct value, with the number of trials that kept it. */
  kept: z
    .array(z.object({ trials: z.number().int().min(1).max(1000), value: z.unknown() }))
    .optional(),
})

export const baselineSchema = z.object({
  formatVersion: z.literal(BASELINE_FORMAT_VERSION),
  /** Absent when it was recorded before the newer kinds of deviation were looked for. */
  deviationsVersion: z.number().optional(),
  /** The id of the run that last wrote to it. */
  run: z.string(),
  server: z.record(z.string(), z.union([z.string(), z.number()])),
  labels: z.record(z.string(), z.string()),
  settings: z.record(z.string(), z.unknown()),
  /** The window that sized the pressure levels. `null` when there are none. */
  pinnedContextSize: z.number().int().positive().nullable(),
  /** The cache block at which their filler ends. Without one, it ends at none. */
  pinnedCacheBlock: z.number().int().positive().optional(),
  /** By suite: the hash of its data. */
  datasets: z.record(z.string(), z.string()),
  speed: z.array(speedFigureSchema).optional(),
  /** By suite: a case's mean share of the run's time. */
  secondsPerCase: z.record(z.string(), z.number()).optional(),
  /** The replies to the small requests with which a gate follows up a suspicion. */
  followUps: replyCountsSchema.optional(),
  /** By case id, without the trial. */
  cases: z.record(z.string(), caseSchema),
  /** By built-in case: the first calls and answers of its best trial. */
  said: z.record(z.string(), z.array(z.string())).optional(),
  /** The runs whose trials it holds besides the last one's, oldest first. */
  earlierRuns: z.array(z.string()).optional(),
  /** What later baselines have replaced of the first one, so that small losses can be added up. */
  first: z
    .object({
      run: z.string(),
      speed: z.array(speedFigureSchema).optional(),
      probabilities: z.record(z.string(), probabilitiesSchema).optional(),
    })
    .optional(),
})

export type Baseline = z.infer<typeof baselineSchema>
export type BaselineCase = z.infer<typeof caseSchema>

/** What a run is held against. A journal keeps it, so the verdict needs no other file. */
export const gateCriteriaSchema = z.object({
  baseline: baselineSchema.optional(),
  minScore: z.number().optional(),
  /** The run was narrowed by hand, so it may leave out cases of the baseline. */
  filtered: z.boolean().optional(),
  /** Set when the run records a baseline in place of being judged. */
  update: z
    .object({ file: z.string(), filtered: z.boolean(), previous: baselineSchema.optional() })
    .optional(),
})

export type GateCriteria = z.infer<typeof gateCriteriaSchema>
