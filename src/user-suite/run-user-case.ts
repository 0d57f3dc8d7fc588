import { z } from 'zod'
import { type Defect, ERROR_CAUSES, FAIL_CAUSES, type FailCause } from '../causes.ts'
import { findDefect } from '../client/defects.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { isAssertionError } from '../matchers/grading.ts'
import { refuseTruncatedPrompt } from '../pressure/check-size.ts'
import { type Fill, headOf, sizerFor } from '../pressure/fill.ts'
import { createOutputBudget } from '../pressure/output-budget.ts'
import type { CaseContext, Verdict } from '../run/case.ts'
import { shorten } from '../text/format.ts'
import type { SuiteCase, SuiteCaseContext } from './types.ts'

/** No case can have wanted these, while one may well cut a reply short or expect silence. */
const WIRE_DEFECTS: FailCause[] = [
  'degenerate-output',
  'tool-parser-error',
  'leaked-tool-call',
  'malformed-arguments',
]

const score = z.number().min(0).max(1).optional()
const message = z.string().default('the suite gave no reason')

const verdictSchema = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('pass'), score, message: z.string().optional() }),
  z.object({ outcome: z.literal('partial'), score, message }),
  z.object({ outcome: z.literal('fail'), score, message, cause: z.enum(FAIL_CAUSES).optional() }),
  z.object({
    outcome: z.literal('error'),
    message,
    cause: z.enum(ERROR_CAUSES).default('harness-error'),
  }),
  z.object({ outcome: z.literal('skipped'), message }),
])

/** Runs a user's case with the narrow context, and checks what it gives back. */
export async function runUserCase(
  testCase: SuiteCase,
  level: number | null,
  context: CaseContext,
): Promise<Verdict> {
  const { warn, note, attach, metrics, signal } = context
  const deliver = level === null ? context.send : sendAtLevel(level, context)
  let last: Exchange | undefined
  let broken: Defect | undefined
  let outage: unknown
  const send: SuiteCaseContext['send'] = async (request) => {
    try {
      const exchange = await deliver(request)
      const defect = findDefect(exchange)
      if (defect && WIRE_DEFECTS.includes(defect.cause)) broken ??= defect
      last = exchange
      return exchange
    } catch (error) {
      outage = error
      throw error
    }
  }
  const server = { facts: context.server.facts }
  let given: unknown
  try {
    given = await testCase.run({ send, warn, note, attach, metrics, signal, server })
  } catch (error) {
    if (!isAssertionError(error)) throw error
    given = { outcome: 'fail', message: error.message }
  }
  const { data: verdict } = verdictSchema.safeParse(given)
  if (!verdict) {
    throw new InfraError(
      'harness-error',
      `run() returned ${shorten(JSON.stringify(given) ?? 'nothing', 120)}. Return { outcome: 'pass' } or { outcome: 'fail', message }, with any score from 0 to 1.`,
    )
  }
  // A case that catches an outage must not be able to score it.
  if (outage && (verdict.outcome === 'fail' || verdict.outcome === 'partial')) throw outage
  if (broken && (verdict.outcome === 'pass' || verdict.outcome === 'partial')) {
    return { outcome: 'fail', ...broken }
  }
  if (verdict.outcome !== 'fail') return verdict
  const defect = !verdict.cause && last && findDefect(last)
  return { ...verdict, cause: verdict.cause ?? 'wrong-behaviour', ...defect }
}

/** Puts filler after the system prompt, sized once, so that later turns extend the first. */
function sendAtLevel(level: number, context: CaseContext): SuiteCaseContext['send'] {
  const { server, settings, metrics } = context
  let sizing: Promise<Fill> | undefined
  return async (request: ChatRequest) => {
    sizing ??= sizerFor(server, settings.seed).atLevel(request, level)
    const fill = await sizing
    metrics.targetPromptTokens = fill.targetTokens
    const rest = request.messages.filter(({ role }) => role !== 'system')
    const filled = {
      ...request,
      messages: [...headOf(request).messages, ...fill.messages(), ...rest],
    }
    const maxTokens = createOutputBudget(server, fill.expectedTokens).next(filled)
    const exchange = await context.send({ maxTokens, ...filled })
    refuseTruncatedPrompt(fill.expectedTokens, exchange.reply.usage.promptTokens)
    return exchange
  }
}
