import { refuseTruncatedPrompt } from '../../src/pressure/check-size.ts'
import { createOutputBudget } from '../../src/pressure/output-budget.ts'
import { createRandom } from '../../src/random.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { formatCount } from '../../src/text/format.ts'
import { sizeLongPrompt } from './long-prompt.ts'
import { judgeProbe, SHORT_REPLY } from './probe.ts'
import { ASK, drawCode, getOrder } from './warehouse.ts'
import { hasBrokenCache } from './warm-cache.ts'
import { checkBeforeTraffic, checkHealth, type Labelled, track } from './watch.ts'

export const DEEP_CALL: Labelled = {
  scenario: 'deep-call',
  title: 'a tool call at the end of a long prompt',
}

/** As deep as the upgrade preset can afford. A sweep goes on to the end of the window. */
export const DEEP_CALL_TOKENS = 42_000

export async function runDeepCall(context: CaseContext): Promise<Verdict> {
  if (hasBrokenCache(context)) {
    return { outcome: 'skipped', message: 'warm-cache failed, so its long prompt was not sent.' }
  }
  const unfit = await checkBeforeTraffic(context, DEEP_CALL.scenario)
  if (unfit) return unfit
  const code = drawCode(createRandom(context.settings.seed, DEEP_CALL.scenario))
  const question = { role: 'user' as const, content: ASK.lookUp(code) }
  const short = { ...SHORT_REPLY, messages: [question], tools: [getOrder.spec()] }
  const { filler, tokens } = await sizeLongPrompt(context, short, DEEP_CALL_TOKENS)
  const request = { ...short, messages: [...filler, question] }
  const maxTokens = createOutputBudget(context.server, tokens).next(request)
  const exchange = await track(context, DEEP_CALL)({ ...request, maxTokens })
  refuseTruncatedPrompt(tokens, exchange.reply.usage.promptTokens)
  const defect = judgeProbe({ request, code, within: 'call' }, exchange)
  if (!defect) return { outcome: 'pass' }
  const message = `${defect.message}\nThe prompt had ${formatCount(tokens)} tokens. --context-pressure-sweep 0.1-1 shows how far calls hold.`
  // The canary tells whether it is this length, or the server as a whole.
  const wentBad = await checkHealth(context, DEEP_CALL.scenario, 0)
  return wentBad ?? { outcome: 'fail', cause: defect.cause, message }
}
