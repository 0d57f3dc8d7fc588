import type { Explanation, Study } from '../study.ts'

export function inconclusive({ victim, ruledOut, suspects = [] }: Study, why: string): Explanation {
  const rest = ruledOut.size > 0 ? ` Ruled out: ${[...ruledOut].join(', ')}.` : ''
  return { verdict: 'inconclusive', summary: why + rest, sequence: [...suspects, victim.id] }
}
