import { refuseTruncatedPrompt, sizeWarning } from '../../src/pressure/check-size.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import { createOutputBudget } from '../../src/pressure/output-budget.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { grade } from '../../src/scenario/grade.ts'
import { holdConversation, type Send } from '../../src/scenario/hold-conversation.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'

export async function runScenario(
  scenario: Scenario,
  level: number | null,
  context: CaseContext,
): Promise<Verdict> {
  const { server, settings } = context
  const instance = instantiate(scenario, settings.seed)
  const { conversation, firstRequest } = instance
  const fill =
    level === null ? undefined : await sizerFor(server, settings.seed).atLevel(firstRequest, level)
  if (fill) context.metrics.targetPromptTokens = fill.targetTokens

  const budget = createOutputBudget(server, fill?.expectedTokens)
  let isFirst = true
  const send: Send = async (request) => {
    const exchange = await context.send({ ...request, maxTokens: budget.next(request) })
    const { usage } = exchange.reply
    budget.spent(usage)
    if (fill) refuseTruncatedPrompt(fill.expectedTokens, usage.promptTokens)
    const warning = fill && isFirst && sizeWarning(fill.expectedTokens, usage.promptTokens)
    if (warning) context.warn(warning)
    isFirst = false
    return exchange
  }

  const opening = [...conversation.opening, ...(fill?.messages() ?? [])]
  const maxTurns = settings.maxTurns ?? conversation.maxTurns
  return grade(instance, await holdConversation({ ...conversation, opening, maxTurns }, send))
}
