import { FAIL_CAUSES, type FailCause } from '../../src/causes.ts'
import type { Verdict } from '../../src/run/case.ts'
import type { Mode, ProbeAttempt } from './attempt.ts'

export type Problem = Extract<Verdict, { outcome: 'fail' | 'error' }>

/** Causes that no model can bring about by itself. */
const SERVER_CAUSES: readonly FailCause[] = ['tool-parser-error', 'protocol-violation']

/** What else may be behind a disagreement. */
export interface Doubts {
  sampled: boolean
  /** Another's client took part. */
  client?: string
}

export function nameOf({ api, stream }: Mode): string {
  return `${api}, ${stream ? 'streamed' : 'not streamed'}`
}

export const passed = ({ verdict }: ProbeAttempt): boolean => verdict.outcome === 'pass'

/** The gravest problem. A measured failure ranks above an error. */
export function worstOf(attempts: readonly ProbeAttempt[]): Problem | undefined {
  const rank = (problem: Problem): number =>
    problem.outcome === 'fail' ? FAIL_CAUSES.indexOf(problem.cause) : FAIL_CAUSES.length
  return attempts
    .flatMap(({ verdict }) => ('cause' in verdict ? [verdict] : []))
    .sort((one, other) => rank(one) - rank(other))[0]
}

/** Sets the attempts side by side. */
export function listAttempts(worst: Problem, attempts: readonly ProbeAttempt[]): string[] {
  return attempts.map((attempt) => {
    const { verdict } = attempt
    const same = verdict.message === worst.message
    const said = verdict.outcome === 'pass' ? 'right' : same ? 'as above' : verdict.message
    return `${nameOf(attempt)}: ${said}`
  })
}

/** Says so when the attempts alone point at the server. */
export function pointAtServer(
  worst: Problem,
  own: readonly ProbeAttempt[],
  controls: readonly ProbeAttempt[],
  { sampled, client }: Doubts,
): string | undefined {
  const certain = worst.outcome === 'fail' && SERVER_CAUSES.includes(worst.cause)
  const doubt = sampled && !certain ? ', unless sampling did it: rerun at temperature 0' : ''
  const control = controls.find(passed)
  const suspect = client ? `the server or ${client}` : 'the server'
  if (own.some(passed)) {
    return `Streamed and unstreamed replies disagree, which points at ${suspect}${doubt}.`
  }
  if (control) {
    return `The ${own[0]?.api} and ${control.api} APIs disagree, which points at the server${doubt}.`
  }
  return certain ? `This points at ${suspect}, not the model.` : undefined
}
