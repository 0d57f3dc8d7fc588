import type { CacheMode } from '../client/cache-mode.ts'
import { findDeviations } from '../client/defects.ts'
import { asSent, leakedThinking } from '../client/thinking.ts'
import type { Message, Usage } from '../client/types.ts'
import { InfraError, messageOf } from '../errors.ts'
import type { Server } from '../server/connect.ts'
import type { Settings } from '../settings/schema.ts'
import { shorten } from '../text/format.ts'
import { type Case, type CaseContext, type CaseSpec, type Verdict, verdictSchema } from './case.ts'
import { countReplies } from './count-replies.ts'
import type { OnPrefilled } from './execute/executor.ts'
import { holdBackHarsh } from './harsh.ts'
import { addCounts } from './reply-counts.ts'
import { createRequestLog, type Evidence, type SentRequest } from './request-log.ts'
import { type CaseResult, resultOf } from './result.ts'
import { noteAnswer, noteRefusal, type Served } from './served.ts'
import { entriesFor, excerptOf, type Transcript, type TranscriptEntry } from './transcript.ts'

export interface CaseEnvironment {
  server: Server
  settings: Settings
  signal: AbortSignal
  /** By default the target's. */
  cache?: CacheMode
  attach: CaseContext['attach']
  isSettled?: CaseContext['isSettled']
  onPrefilled?: OnPrefilled
}

export interface CaseRun {
  result: CaseResult
  transcript: Transcript
  sent: Evidence
  /** Set when the case did not pass. */
  evidence?: Evidence
  /** For a baseline, whether this run records one or is accepted later. */
  kept?: unknown
  served: Served
}

/** A soak sends requests without end, and its transcript must not grow with them. */
const MAX_TRANSCRIPT_ENTRIES = 2000

/** Runs one case of any suite. It rejects only when the run is cancelled. */
export async function runCase(testCase: Case, environment: CaseEnvironment): Promise<CaseRun> {
  const { settings, signal, attach, cache = settings.cache } = environment
  const { trial, relabel } = testCase
  const { server, counts } = countReplies(environment.server, { cache, relabel })
  const entries: TranscriptEntry[] = []
  const warnings = new Set<string>()
  const uncovered = new Set<string>()
  const deviations = new Set<string>()
  const totals = resultOf(testCase, { outcome: 'pass' }).totals
  const requestLog = createRequestLog()
  const served: Served = { answered: [], identity: [] }
  let left: Evidence | undefined
  let kept: unknown
  let regression: string | undefined
  let company = 0
  let first: Usage | undefined
  let previous: readonly Message[] | undefined

  const log = (...added: TranscriptEntry[]): void => {
    entries.push(...added)
    entries.splice(MAX_TRANSCRIPT_ENTRIES / 2, Math.max(0, entries.length - MAX_TRANSCRIPT_ENTRIES))
  }
  const onRetry = (reason: string): void => {
    totals.retries++
    warnings.add(`a request was sent again after ${reason}`)
  }

  const context: CaseContext = {
    server,
    settings,
    trial,
    cache,
    signal,
    attach,
    isSettled: environment.isSettled ?? (() => false),
    metrics: {},
    speed: [],
    baseline: {
      recording: settings.update,
      kept: testCase.kept ?? [],
      speed: testCase.pastSpeed ?? [],
      keep(value) {
        // Copied now, so that a value that JSON cannot hold is the error of its own case.
        kept = JSON.parse(JSON.stringify(value ?? null))
      },
      regressed(evidence) {
        regression = evidence
      },
    },
    warn: (message) => warnings.add(message),
    uncovered: (what) => uncovered.add(what),
    note: (content) => log({ role: 'note', content }),
    leaveRepro(evidence) {
      left = evidence
    },
    async send(request, options) {
      log(...entriesFor(request.messages, previous, settings.seed))
      previous = request.messages
      const isOpening = totals.requests++ === 0
      let sent: SentRequest | undefined
      const pin = (): void => sent && requestLog.pin(sent)
      const exchange = await server.client
        .send(request, {
          cache,
          trial,
          onRetry,
          burst: testCase.width !== undefined,
          ...options,
          onOutput() {
            if (!first) environment.onPrefilled?.(null)
            options?.onOutput?.()
          },
          signal: options?.signal ? AbortSignal.any([signal, options.signal]) : signal,
          onRequest(outgoing) {
            sent = outgoing
            requestLog.add(outgoing)
            options?.onRequest?.(outgoing)
          },
        })
        .catch((error: unknown) => {
          pin()
          if (sent) requestLog.settle(sent, { error })
          company = Math.max(company, server.traffic.inFlight())
          noteRefusal(served, request, settings, error)
          throw error
        })
      const { reply } = exchange
      if (sent) requestLog.settle(sent, { exchange })
      if (reply.degeneration || reply.parserError) pin()
      noteAnswer(served, exchange, settings)
      log({ role: 'assistant', ...asSent(reply), logprobs: undefined })
      for (const message of exchange.warnings ?? []) warnings.add(message)
      // The answer is graded without it, so only this tells the gate of a lost reasoning parser.
      if (leakedThinking(reply)) deviations.add('reasoning-in-content')
      if (!first) environment.onPrefilled?.(reply.usage.cachedTokens)
      // Of requests that overlap, any may end first.
      if (isOpening || !first) first = reply.usage
      company = Math.max(company, exchange.timing.company)
      for (const key of ['promptTokens', 'cachedTokens', 'completionTokens'] as const) {
        const tokens = reply.usage[key]
        if (tokens !== null) totals[key] = (totals[key] ?? 0) + tokens
      }
      for (const { kind, message } of findDeviations(exchange)) {
        deviations.add(kind)
        warnings.add(message)
      }
      return exchange
    },
  }

  const startedAt = performance.now()
  const heldBack = testCase.harsh && (await holdBackHarsh(context))
  const verdict = heldBack || (await verdictOfCase(testCase, context).catch(verdictOfError))
  signal.throwIfAborted()
  const result: CaseResult = {
    ...resultOf(testCase, verdict),
    warnings: [...warnings],
    deviations: [...deviations],
    replies: addCounts([counts]),
    promptTokens: first?.promptTokens ?? null,
    cachedTokens: first?.cachedTokens ?? null,
    totals,
    metrics: context.metrics,
    probabilities: context.probabilities,
    speed: context.speed.length > 0 ? context.speed : undefined,
    uncovered: uncovered.size > 0 ? [...uncovered] : undefined,
    regression,
    company: company > 0 && !testCase.alone ? company : undefined,
    startedAt: performance.timeOrigin + startedAt,
    durationMs: Math.round(performance.now() - startedAt),
    excerpt: verdict.outcome === 'pass' || entries.length === 0 ? undefined : excerptOf(entries),
  }
  const sent = requestLog.evidence()
  const isRed = verdict.outcome !== 'pass' && verdict.outcome !== 'skipped'
  const evidence = isRed ? (left ?? sent) : undefined
  return { result, transcript: { case: testCase.id, entries }, sent, evidence, kept, served }
}

/** Calls a case's own code, and checks what it gives back. */
export async function verdictOfCase(
  testCase: Pick<CaseSpec, 'run'>,
  context: CaseContext,
): Promise<Verdict> {
  const given = await testCase.run(context)
  const { data: verdict } = verdictSchema.safeParse(given, { jitless: true })
  if (verdict) return verdict
  throw new InfraError(
    'harness-error',
    `run() returned ${shorten(JSON.stringify(given) ?? 'nothing', 120)}. Return { outcome: 'pass' } or { outcome: 'fail', message }, with any score from 0 to 1.`,
  )
}

/** Whatever a case throws, the model is not to blame for it. */
export function verdictOfError(error: unknown): Extract<Verdict, { outcome: 'error' }> {
  if (error instanceof InfraError) {
    return { outcome: 'error', cause: error.code, message: error.message, fault: error.fault }
  }
  const place = error instanceof Error ? /^\s+at (.+)$/m.exec(error.stack ?? '')?.[1] : undefined
  return {
    outcome: 'error',
    cause: 'harness-error',
    message: `the test's own code threw: ${messageOf(error)}${place ? ` (at ${place})` : ''}`,
  }
}
