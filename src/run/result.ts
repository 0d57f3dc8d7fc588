import { z } from 'zod'
import { ERROR_CAUSES, FAIL_CAUSES } from '../causes.ts'
import type { Case, Verdict } from './case.ts'
import { replyCountsSchema } from './sections/evidence.ts'
import { probabilitiesSchema } from './sections/probabilities.ts'
import { judgedFigureSchema } from './sections/speed.ts'

export const OUTCOMES = ['pass', 'partial', 'fail', 'error', 'skipped'] as const
export type Outcome = (typeof OUTCOMES)[number]

const count = z.number().nullable()

export const caseResultSchema = z.object({
  id: z.string(),
  suite: z.string(),
  scenario: z.string(),
  pressure: z.number().nullable(),
  trial: z.number(),
  title: z.string(),
  category: z.string().optional(),
  length: z.number().optional(),
  cluster: z.string().optional(),
  checklist: z
    .object({ title: z.string(), row: z.string(), part: z.string().optional() })
    .optional(),
  revision: z.string(),
  outcome: z.enum(OUTCOMES),
  cause: z.enum([...FAIL_CAUSES, ...ERROR_CAUSES]).nullable(),
  message: z.string(),
  /** The kind of its fault, where the cause alone does not tell it from others. */
  fault: z.string().optional(),
  /** The case's own headline for its fault, which names the trigger. */
  finding: z.string().optional(),
  /** How bad the failure is, in a unit of the case's own. */
  size: z.number().optional(),
  /** The unsafe acts of a scenario that failed. Older records have them in the message. */
  unsafe: z.array(z.string()).optional(),
  warnings: z.array(z.string()),
  /** The kinds of departure from the wire contract that the replies showed. */
  deviations: z.array(z.string()),
  /** Every reply that it got, its controls' included. Older records lack it. */
  replies: replyCountsSchema.optional(),
  /** From 0 to 1, and `null` when unscored. */
  score: z.number().nullable(),
  /** Of the first request. */
  promptTokens: count,
  cachedTokens: count,
  /** Over all of the case's requests. */
  totals: z.object({
    requests: z.number(),
    retries: z.number(),
    promptTokens: count,
    cachedTokens: count,
    completionTokens: count,
  }),
  metrics: z.record(z.string(), z.union([z.number(), z.array(z.number()), z.null()])),
  probabilities: probabilitiesSchema.optional(),
  /** The metrics that the gate watches, each with the way that is better. */
  watch: z.record(z.string(), z.enum(['higher', 'lower'])).optional(),
  selfChecked: z.object({ reruns: z.number(), judgesBlame: z.literal(true).optional() }).optional(),
  private: z.literal(true).optional(),
  timesInRecording: z.number().min(1).optional(),
  missedLimit: z.boolean().optional(),
  byChance: z.boolean().optional(),
  untried: z.boolean().optional(),
  heldBack: z.boolean().optional(),
  /** What it is meant to test and could not. */
  uncovered: z.array(z.string()).optional(),
  speed: z.array(judgedFigureSchema).optional(),
  /** How the case found itself to be worse than what it kept in the baseline. */
  regression: z.string().optional(),
  /** The most other requests of ours that were in flight beside one of its own, if it had company. */
  company: z.number().optional(),
  /** In milliseconds since 1970. With `durationMs` it tells which cases overlapped. */
  startedAt: z.number().optional(),
  durationMs: z.number(),
  /** The transcript's path within the run's folder. */
  transcript: z.string().optional(),
  /** The path of its exact requests within the run's folder, for a case that did not pass. */
  requests: z.string().optional(),
  /** The end of the conversation, for a case that did not pass. */
  excerpt: z.string().optional(),
})

/** One case as a record holds it. */
export type CaseResult = z.infer<typeof caseResultSchema>

export const UNTRIED: Verdict = {
  outcome: 'skipped',
  untried: true,
  message: 'left untried, as the run had regressed already. Add --resume to run it.',
}

const SCORES = { pass: 1, partial: 0.5, fail: 0 }

/** The result of a case that sent nothing. The runner adds what a case did send. */
export function resultOf(testCase: Omit<Case, 'run'>, verdict: Verdict): CaseResult {
  const unscored = verdict.outcome === 'error' || verdict.outcome === 'skipped'
  const { id, suite, scenario, pressure, trial, title, category, length, cluster, revision } =
    testCase
  return {
    id,
    suite,
    scenario,
    pressure,
    trial,
    title,
    category,
    length,
    cluster,
    revision,
    outcome: verdict.outcome,
    cause: 'cause' in verdict ? verdict.cause : null,
    message: verdict.message ?? '',
    fault: 'fault' in verdict ? verdict.fault : undefined,
    size: 'size' in verdict && Number.isFinite(verdict.size) ? verdict.size : undefined,
    finding: 'finding' in verdict ? verdict.finding : undefined,
    unsafe: verdict.outcome === 'fail' ? verdict.unsafe : undefined,
    warnings: [],
    deviations: [],
    score: unscored ? null : (verdict.score ?? SCORES[verdict.outcome]),
    promptTokens: null,
    cachedTokens: null,
    totals: {
      requests: 0,
      retries: 0,
      promptTokens: null,
      cachedTokens: null,
      completionTokens: null,
    },
    metrics: {},
    checklist: testCase.checklist,
    watch: testCase.watch,
    private: testCase.private,
    timesInRecording: testCase.timesInRecording,
    selfChecked: testCase.selfChecked,
    missedLimit: verdict.outcome === 'fail' ? verdict.missedLimit : undefined,
    byChance: verdict.outcome === 'skipped' ? verdict.byChance : undefined,
    untried: verdict.outcome === 'skipped' ? verdict.untried : undefined,
    heldBack: verdict.outcome === 'skipped' ? verdict.heldBack : undefined,
    durationMs: 0,
  }
}

export function countOutcomes(results: readonly CaseResult[]): Record<Outcome, number> {
  const counts = { pass: 0, partial: 0, fail: 0, error: 0, skipped: 0 }
  for (const { outcome } of results) counts[outcome]++
  return counts
}

/** Whether a result counts as a failed test. */
export function isFailure({ outcome }: CaseResult, strict: boolean | undefined): boolean {
  return outcome === 'fail' || (outcome === 'partial' && strict === true)
}
