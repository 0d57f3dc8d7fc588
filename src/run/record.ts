import { z } from 'zod'
import { ERROR_CAUSES } from '../causes.ts'
import { isRecord } from '../json.ts'
import { serverSchema } from '../server/facts.ts'
import type { Settings } from '../settings/schema.ts'
import type { Traits } from '../settings/traits.ts'
import { caseResultSchema } from './result.ts'
import { diagnosisSchema, isolationSchema } from './sections/diagnosis.ts'
import { evidenceSchema } from './sections/evidence.ts'
import { gateSchema, updateSchema } from './sections/gate.ts'
import { launchSchema } from './sections/launch.ts'
import { lengthsSchema } from './sections/lengths.ts'
import { outageSchema } from './sections/outage.ts'
import { judgedFigureSchema } from './sections/speed.ts'
import { sweepSchema } from './sections/sweep.ts'
import { trialsSchema } from './sections/trials.ts'

export const FORMAT_VERSION = 1

const count = z.number().nullable()

/** Counts from 1. */
const shardSchema = z.object({ index: z.number(), count: z.number() })

/** What is known of a run before the server is asked anything. */
export const headerSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  id: z.string(),
  target: z.string(),
  startedAt: z.string(),
  toolVersion: z.string(),
  settings: z.custom<Partial<Settings>>((value) => typeof value === 'object' && value !== null),
  /** Flags that make `tool-eval` run this target the same way again. */
  rerunFlags: z.array(z.string()),
  /** The selected suites, in order. */
  suites: z.array(z.string()),
  /** By suite. Read them with `traitsOf`, since older records have none. */
  traits: z.record(z.string(), z.custom<Traits>(isRecord)).optional(),
  /** By suite: where its cases came from. Runs whose hashes differ are never paired. */
  datasets: z.record(z.string(), z.object({ label: z.string(), hash: z.string() })),
  /** Set on one machine's part of a run. The merged record has none. */
  shard: shardSchema.optional(),
})

/** Why no case could run. `usage` is a fault in the settings. */
export const setupFailureSchema = z.object({
  cause: z.enum([...ERROR_CAUSES, 'usage']),
  message: z.string(),
})

const scoreSchema = z.object({
  /** From 0 to 100, and `null` when no case was scored. */
  score: count,
  scored: z.number(),
  total: z.number(),
})

export const spentSchema = z.object({
  requests: z.number(),
  uncachedTokens: z.number(),
  generatedTokens: z.number(),
})

export const recordSchema = headerSchema.extend({
  status: z.enum(['complete', 'incomplete', 'interrupted']),
  durationMs: z.number(),
  simulated: z.boolean(),
  server: serverSchema,
  score: count,
  scores: z.array(scoreSchema.extend({ suite: z.string() })),
  cache: z.object({ mode: z.string(), promptTokens: count, cachedTokens: count }),
  /** All that the run sent, with controls, reruns and the warm-up. Older records lack it. */
  spent: spentSchema.optional(),
  warnings: z.array(z.string()),
  setupFailure: setupFailureSchema.optional(),
  cases: z.array(caseResultSchema),
  /** Selected cases that have no result. */
  missing: z.array(z.string()),
  /** Further tries of cases that looked worse than the baseline, or for a new one. No score counts them. */
  reruns: z.array(caseResultSchema).optional(),
  /** Rounds of small requests that measure how often a defect comes. No score counts them. */
  followUps: z.array(caseResultSchema).optional(),
  evidence: evidenceSchema.optional(),
  /** Why the results do not make one whole run: a shard is amiss, or the server changed. */
  flaws: z.array(z.string()).optional(),
  speed: z.array(judgedFigureSchema).optional(),
  /** Each time that the server stopped answering, with the requests that may have caused it. */
  outages: z.array(outageSchema).optional(),
  sweep: sweepSchema.optional(),
  trials: trialsSchema.optional(),
  lengths: lengthsSchema.optional(),
  launch: launchSchema.optional(),
  diagnoses: z.array(diagnosisSchema).optional(),
  isolation: isolationSchema.optional(),
  gate: gateSchema.optional(),
  update: updateSchema.optional(),
})

export type RunHeader = z.infer<typeof headerSchema>
export type Shard = z.infer<typeof shardSchema>
export type Score = z.infer<typeof scoreSchema>

/** Everything that a run found. Reporters read nothing else. */
export type RunRecord = z.infer<typeof recordSchema>
