import type { CaseContext } from '../run/case.ts'
import { refuseTruncatedPrompt } from './check-size.ts'
import { type Fill, headOf, sizerFor } from './fill.ts'
import { createOutputBudget } from './output-budget.ts'

/** Puts filler after the system prompt, sized once, so that later turns extend the first. */
export function sendAtLevel(level: number, context: CaseContext): CaseContext['send'] {
  const { server, settings, metrics } = context
  let sizing: Promise<Fill> | undefined
  return async (request, options) => {
    sizing ??= sizerFor(server, settings.seed).atLevel(request, level)
    const fill = await sizing
    metrics.targetPromptTokens = fill.targetTokens
    const rest = request.messages.filter(({ role }) => role !== 'system')
    const filled = {
      ...request,
      messages: [...headOf(request).messages, ...fill.messages(), ...rest],
    }
    const maxTokens = createOutputBudget(server, fill.expectedTokens).next(filled)
    const exchange = await context.send({ maxTokens, ...filled }, options)
    refuseTruncatedPrompt(fill.expectedTokens, exchange.reply.usage.promptTokens)
    return exchange
  }
}
