import { z } from 'zod'
import { ERROR_CAUSES, FAIL_CAUSES } from '../causes.ts'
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
  let outage: unknown
  const send: SuiteCaseContext['send'] = async (request) => {
    try {
      last = await deliver(request)
      return last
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
