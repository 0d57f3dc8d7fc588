import type { Defect } from '../../src/causes.ts'
import { InfraError } from '../../src/errors.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { findCrossTalk } from './cross-talk.ts'
import { findFlood } from './probe.ts'
import type { SoakStep } from './traffic.ts'
import { checkBeforeTraffic, checkHealth, track } from './watch.ts'

/** Sends one step. At any sign of trouble, a canary tells whether it is the step or the server. */
export async function runStep(step: SoakStep, context: CaseContext): Promise<Verdict> {
  const unfit = await checkBeforeTraffic(context, step.scenario)
  if (unfit) return unfit
  const trouble = await sendStep(step, context)
  if (!trouble) return { outcome: 'pass' }
  const alone = `${trouble.message}\nThat was stability/${step.scenario}, ${step.title}. The canary still passes.`
  return (await checkHealth(context, step.scenario, 0)) ?? { ...trouble, message: alone }
}

async function sendStep(
  step: SoakStep,
  context: CaseContext,
): Promise<Extract<Verdict, { cause: string }> | undefined> {
  const tracked = track(context, step)
  let seen: Defect | undefined
  const send: CaseContext['send'] = async (request, options) => {
    const exchange = await tracked(request, options)
    seen ??= findFlood(exchange) ?? findCrossTalk(context.server, request, exchange)
    if (exchange.reply.parserError) context.warn("the server's tool parser failed on soak traffic")
    return exchange
  }
  try {
    const found = await step.run({ ...context, send })
    const defect = seen ?? found
    return defect && { outcome: 'fail', ...defect }
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    return { outcome: 'error', cause: error.code, message: error.message }
  }
}
