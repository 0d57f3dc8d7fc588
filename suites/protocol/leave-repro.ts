import type { CaseContext } from '../../src/run/case.ts'
import type { Sign } from '../../src/run/sign.ts'
import type { ProbeAttempt } from './attempt.ts'
import type { Problem } from './explain.ts'

/** The faults that only a probe can see, since they lie between two replies or in a lack of refusal. */
const SIGNS: Partial<Record<NonNullable<Problem['fault']>, Sign[]>> = {
  'prompt-truncated': [{ is: 'answered' }],
  // The last request is the one without the reasoning.
  'dropped-reasoning': [{ is: 'prompt-tokens', added: true, min: -1e9, max: -3 }],
  'wrong-usage': [
    { is: 'defect', kind: 'wrong-usage' },
    { is: 'prompt-tokens', added: true, min: 0, max: 0 },
  ],
}

/** Any other failure is left to the case's own requests, whose signs follow from its cause. */
export function leaveRepro(
  { fault }: Problem,
  { exchanges }: ProbeAttempt,
  context: CaseContext,
): void {
  const signs = fault && SIGNS[fault]
  if (!signs) return
  const requests = exchanges.slice(-2).map(({ url, body }) => ({ url, body }))
  const isPair = requests.length > 1
  const own = signs.filter((sign) => isPair || !('added' in sign))
  context.leaveRepro({
    requests: requests.map((sent, at) =>
      at === requests.length - 1 ? { ...sent, signs: own } : sent,
    ),
  })
}
