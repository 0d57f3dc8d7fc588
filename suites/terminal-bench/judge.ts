import type { ErrorCause } from '../../src/causes.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { mean, sum } from '../../src/stats/summary.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { verdictOf } from '../graded/ask.ts'
import type { Trial } from './trial.ts'

/** Exceptions after which a low reward says nothing about the model. Any other is the agent's own. */
const NOT_THE_MODEL: [RegExp, ErrorCause][] = [
  [/Timeout|Stalled/, 'timeout'],
  [/Connection/, 'unreachable'],
  [
    /Api|API|RateLimit|InternalServer|ServiceUnavailable|BadRequest|Authentication|PermissionDenied|^(Model)?NotFound|Unsupported/,
    'http-error',
  ],
  [/Cancelled|Environment|Sandbox|Healthcheck|Memory|Verifier|RewardFile/, 'harness-error'],
]

export function timedOut({ exception }: Trial): boolean {
  return exception?.type === 'AgentTimeoutError'
}

/** A task's verdict from its attempts: the mean reward of those that measured the model. */
export function judge(trials: Trial[], { metrics, warn, note }: CaseContext): Verdict {
  const total = (values: (number | null | undefined)[]): number | null =>
    values.some((value) => typeof value === 'number')
      ? sum(values.map((value) => value ?? 0))
      : null
  Object.assign(metrics, {
    // As Harbor counts it, with no reward as 0.
    reward: mean(trials.map(({ reward }) => reward ?? 0)),
    attempts: trials.length,
    agentTimeouts: trials.filter(timedOut).length,
    agentSeconds: total(trials.map(({ agentSeconds }) => agentSeconds)),
    inputTokens: total(trials.map(({ inputTokens }) => inputTokens)),
    outputTokens: total(trials.map(({ outputTokens }) => outputTokens)),
  })
  for (const { folder } of trials) note(`Harbor's files are in ${folder}`)

  const measured = trials.filter((trial) => !whyUnmeasured(trial))
  const unmeasured = trials.map(whyUnmeasured).find(Boolean)
  if (unmeasured && measured.length === 0) return unmeasured
  if (unmeasured) warn(`an attempt was not scored: ${unmeasured.message}`)
  const thrown = [...new Set(measured.flatMap(({ exception }) => exception?.type ?? []))]
  for (const type of thrown) warn(`Harbor recorded ${type} beside the reward`)
  const score = mean(measured.map(({ reward }) => reward ?? 0)) ?? 0
  const after = thrown.length > 0 ? `, after ${thrown.join(' and ')}` : ''
  return verdictOf({ score, message: `the reward is ${Number(score.toFixed(3))}${after}` })
}

function whyUnmeasured(trial: Trial): Extract<Verdict, { outcome: 'error' }> | undefined {
  const { reward, exception } = trial
  // The tests passed, whatever happened to the agent.
  if (reward !== null && reward >= 1) return undefined
  if (timedOut(trial)) {
    const message =
      'the agent ran out of time before it solved the task. Give it longer with --harbor-timeout-multiplier.'
    return { outcome: 'error', cause: 'timeout', message }
  }
  const cause = NOT_THE_MODEL.find(([pattern]) => pattern.test(exception?.type ?? ''))?.[1]
  if (!cause && reward !== null) return undefined
  const message = exception
    ? `Harbor recorded ${exception.type}: ${oneLine(shorten(exception.message, 300))}`
    : 'the trial has no reward: it did not finish, or its verifier did not run.'
  return { outcome: 'error', cause: cause ?? 'harness-error', message }
}
