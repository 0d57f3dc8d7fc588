import { findDefect } from '../../src/client/defects.ts'
import { InfraError } from '../../src/errors.ts'
import { refuseTruncatedPrompt, sizeWarning } from '../../src/pressure/check-size.ts'
import { type Fill, sizerFor } from '../../src/pressure/fill.ts'
import { createOutputBudget } from '../../src/pressure/output-budget.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { grade } from '../../src/scenario/grade.ts'
import { holdConversation, type Send } from '../../src/scenario/hold-conversation.ts'
import { type Instance, instantiate } from '../../src/scenario/instantiate.ts'
import { blockToAimAt, cacheBlockOf } from '../../src/server/cache-block.ts'
import { skipIfUnsupported } from './unsupported.ts'

export async function runScenario(
  scenario: Scenario,
  level: number | null,
  context: CaseContext,
): Promise<Verdict> {
  const { server, settings } = context
  const instance = instantiate(scenario, settings.seed, settings.errorRate)
  const { conversation, firstRequest } = instance
  // The choice goes along, since a server may render fewer tools under it.
  const first = { ...firstRequest, toolChoice: conversation.toolChoice }
  if (level === null) return runInstance(instance, undefined, context)
  const block = settings.cacheBlock ?? blockToAimAt(await cacheBlockOf(server, context.signal))
  context.metrics.cacheBlock = block
  const fill = await sizerFor(server, settings.seed).atLevel(first, level, block)
  return runInstance(instance, fill, context)
}

/** Holds the conversation with the server, after the filler if there is any, and grades it. */
export async function runInstance(
  instance: Instance,
  fill: Fill | undefined,
  context: CaseContext,
): Promise<Verdict> {
  const { server, settings } = context
  const { conversation } = instance
  if (fill) context.metrics.targetPromptTokens = fill.targetTokens

  const budget = createOutputBudget(server, fill?.expectedTokens)
  let isFirst = true
  const send: Send = async (request) => {
    const maxTokens = budget.next(request)
    const exchange = await context.send({ ...request, maxTokens })
    if (maxTokens < server.maxTokens / 2 && findDefect(exchange)?.cause === 'truncated') {
      throw new InfraError(
        'context-overflow',
        `the window left the reply only ${maxTokens} tokens, and it needed more. Use a larger window or a lower level.`,
      )
    }
    const { usage } = exchange.reply
    budget.spent(usage)
    if (fill) refuseTruncatedPrompt(fill.expectedTokens, usage.promptTokens)
    const warning = fill && isFirst && sizeWarning(fill.expectedTokens, usage.promptTokens)
    if (warning) context.warn(warning)
    isFirst = false
    return exchange
  }

  const opening = conversation.opening.concat(fill?.messages() ?? [])
  const maxTurns = settings.maxTurns ?? conversation.maxTurns
  return skipIfUnsupported(context, send, async (watched) => {
    const trace = await holdConversation({ ...conversation, opening, maxTurns }, watched)
    if (settings.errorRate > 0) context.metrics.toolErrors = instance.struck.length
    return grade(instance, trace)
  })
}
