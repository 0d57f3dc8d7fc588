import type { Api } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { formatCount } from '../../src/text/format.ts'
import type { Diagnosis } from './diagnose.ts'
import { nameTrigger } from './name-trigger.ts'

const BLAMES = ['server', 'cannot tell', 'model']

/** The gravest diagnosis decides, and among equals one that is `isNew`. */
export function verdictOf(
  found: Diagnosis[],
  isNew: (diagnosis: Diagnosis) => boolean,
  home: Api,
  context: CaseContext,
): Verdict {
  // A fault that any request shows is in many cases, and must not hide one that only this shows.
  const rank = (each: Diagnosis): number =>
    BLAMES.indexOf(each.blame) * 4 +
    Number(!isNew(each)) * 2 +
    Number(!each.smallest?.sample.features.length)
  const [head, ...others] = found.toSorted((one, other) => rank(one) - rank(other))
  if (!head) return { outcome: 'pass' }
  const finding = nameTrigger(head, home)
  const { symptom, seen, blame, evidence } = head
  const last = String(seen.requests.at(-1)?.body)
  const also = new Set(
    others.filter((other) => other.blame === 'server').map((other) => nameTrigger(other, home)),
  )
  also.delete(finding)
  const lines = [
    `${finding}.`,
    ...(symptom.detail === symptom.effect ? [] : [symptom.detail]),
    `Verdict: ${blame}. ${evidence}`,
  ]
  if (blame === 'model') return { outcome: 'skipped', message: lines.join('\n') }

  context.leaveRepro({
    requests: seen.requests,
    expected: expectedOf(head),
    got: lines.slice(0, -1).join('\n'),
  })
  if (head.smallest) {
    const bytes = Buffer.byteLength(last)
    context.metrics.shrunkBytes = bytes
    const path = context.attach(`fuzz-${digest(last)}.json`, last)
    lines.push(`Smallest request (${formatCount(bytes)} bytes): ${path}`)
  }
  const message = [...lines, ...[...also].map((each) => `Also: ${each}.`)].join('\n')
  if (blame === 'server') return { outcome: 'fail', cause: symptom.cause, message, finding }
  return { outcome: 'partial', message, finding: `cannot tell: ${finding}` }
}

function expectedOf({ symptom, seen }: Diagnosis): string {
  if (seen.requests.length > 1)
    return 'usage counts more prompt tokens for the second request, by the words that it adds.'
  return symptom.error
    ? 'HTTP 200 and a whole reply.'
    : 'The reply that the request dictates, within the wire contract.'
}
