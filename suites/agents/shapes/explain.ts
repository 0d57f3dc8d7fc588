import { type Defect, headlineOfFault, isModelCause } from '../../../src/causes.ts'
import { describeBody } from '../../../src/client/server-errors.ts'
import type { InfraError } from '../../../src/errors.ts'
import { createMemo, perRun } from '../../../src/memoize.ts'
import type { Verdict } from '../../../src/run/case.ts'
import { checkServes } from '../../../src/run/check-serves.ts'
import type { Sign } from '../../../src/run/sign.ts'
import type { Server } from '../../../src/server/connect.ts'
import { type AgentAttempt, ask, symptomOf } from './ask.ts'
import { type Failure, findTrigger, type Trigger } from './find-trigger.ts'
import { signsOfMiss } from './question.ts'

const triggersOf = perRun((_server: Server) => createMemo<Trigger | undefined>())

/** Trials and reruns meet the same failure, which is looked into once. */
function triggerOf(failure: Failure): Promise<Trigger | undefined> {
  const { question, attempt, context } = failure
  const key = [question.agent.name, question.place, symptomOf(attempt)].join()
  return triggersOf(context.server)(key, () => findTrigger(failure))
}

/** The statuses by which a server turns down a request for what it holds. */
const INVALID = [400, 413, 422]
/** A template that fails, or a converter that throws, gives these. So may an outage. */
const BROKEN = [500, 501, undefined]

/** A request that is refused while others are served is a failure. Any other error is thrown again. */
export async function explainRefusal(failure: Failure, error: InfraError): Promise<Verdict> {
  const { question, attempt, context } = failure
  const { agent } = question
  const { code, status } = error
  const isInvalid = code === 'http-error' && INVALID.includes(status ?? 0)
  const mayBe = ['http-error', 'broken-stream'].includes(code) && BROKEN.includes(status)
  if (!isInvalid && !mayBe) throw error
  // If this request took the server down, its own error is the one to report.
  await checkServes(context).catch(() => Promise.reject(error))
  if (!isInvalid && symptomOf(await ask(question, context)) !== symptomOf(attempt)) throw error
  const trigger = await triggerOf(failure)
  if (!trigger && !isInvalid) throw error

  const smallest = trigger?.smallest ?? attempt
  const words = describeBody(smallest.raw.response)
  leaveRepro(failure, smallest, [status ? { is: 'refused', status, words } : { is: 'broken' }])
  const whole = trigger ? `any request on the ${agent.api} API` : `a request of ${agent.title}`
  return {
    outcome: 'fail',
    cause: 'protocol-violation',
    fault: trigger && !trigger.what && status ? `HTTP ${status}` : undefined,
    finding: `the server ${status ? 'refuses' : 'breaks off its reply to'} ${trigger?.what ?? whole}`,
    message: [
      `${status ? 'refused' : 'broke off'}: ${trigger?.described ?? whole}`,
      `${agent.title} ${agent.version} sends that ${question.place}, and ${(smallest.error ?? error).message}`,
    ].join('\n'),
  }
}

/** `isNews` says that the failure is worth the tokens that a search for its trigger takes. */
export async function explainDefect(
  failure: Failure,
  defect: Defect,
  isNews: boolean,
): Promise<Verdict> {
  const { question, attempt } = failure
  const { agent } = question
  const trigger = isNews ? await triggerOf(failure) : undefined
  const isSlip = isModelCause(defect.cause)
  const fault = defect.fault ?? defect.cause
  const message = [
    `${question.place}, ${defect.message}`,
    ...(trigger?.what
      ? [
          `${agent.title} ${agent.version} sends ${trigger.described}. Without that, it does not happen.`,
        ]
      : []),
    ...(trigger && !trigger.what ? ['A plain request goes wrong in the same way.'] : []),
  ].join('\n')
  leaveRepro(failure, trigger?.smallest ?? attempt, isSlip ? signsOfMiss(question) : undefined)
  if (isSlip) {
    const where = trigger?.what ? `with ${trigger.what}` : "in an agent's conversation"
    return { outcome: 'partial', message, finding: `the model loses its way ${where}` }
  }
  const finding = trigger?.what && `${headlineOfFault(fault)}, with ${trigger.what}`
  return { outcome: 'fail', ...defect, message, fault, finding }
}

function leaveRepro({ context }: Failure, { sent }: AgentAttempt, signs?: Sign[]): void {
  if (sent) context.leaveRepro({ requests: [{ ...sent, signs }] })
}
