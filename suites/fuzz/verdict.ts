import type { Api } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { formatCount } from '../../src/text/format.ts'
import { describeResponse } from './describe-response.ts'
import type { Diagnosis } from './diagnose.ts'
import { UNTYPED_NUMBER } from './features/spellings.ts'
import { kindOfFault, nameFault, nameTrigger } from './name-trigger.ts'

const BLAMES = ['server', 'cannot tell', 'model']

/** The gravest diagnosis decides, and among equals one that is `isNew`. */
export async function verdictOf(
  found: Diagnosis[],
  isNew: (diagnosis: Diagnosis) => boolean,
  home: Api,
  context: CaseContext,
): Promise<Verdict> {
  const rank = (each: Diagnosis): number =>
    BLAMES.indexOf(each.blame) * 6 + Number(!isNew(each)) * 3 + breadthOf(each)
  const [head, ...others] = found.toSorted((one, other) => rank(one) - rank(other))
  if (!head) return { outcome: 'pass' }
  const trigger = nameTrigger(head, home)
  const finding = nameFault(head, home)
  const { symptom, seen, blame, evidence } = head
  const last = String(seen.requests.at(-1)?.body)
  const also = new Set(
    others.filter((other) => other.blame === 'server').map((other) => nameTrigger(other, home)),
  )
  also.delete(trigger)
  const lines = [
    `${trigger}.`,
    ...(symptom.detail === symptom.effect ? [] : [symptom.detail]),
    `Verdict: ${blame}. ${evidence}`,
  ]
  if (blame === 'model') return { outcome: 'skipped', message: lines.join('\n') }

  const response =
    seen.raw && (await describeResponse(seen.requests.at(-1)?.url.pathname, seen.raw))
  context.leaveRepro({
    requests: seen.requests,
    expected: expectedOf(head),
    got: [...lines.slice(0, -1), ...(response ? [response] : [])].join('\n'),
  })
  if (head.smallest) {
    const bytes = Buffer.byteLength(last)
    context.metrics.shrunkBytes = bytes
    const path = context.attach(`fuzz-${digest(last)}.json`, last)
    lines.push(`Smallest request (${formatCount(bytes)} bytes): ${path}`)
  }
  const message = [...lines, ...[...also].map((each) => `Also: ${each}.`)].join('\n')
  if (blame === 'server')
    return { outcome: 'fail', cause: symptom.cause, message, finding, fault: kindOfFault(head) }
  return { outcome: 'partial', message, finding: `cannot tell: ${finding}` }
}

/** A fault that shows in many cases must not hide one that only this case shows. */
function breadthOf({ smallest }: Diagnosis): number {
  const [feature] = smallest?.sample.features ?? []
  if (!smallest || !feature) return 2
  if (!smallest.needsPlainType) return 0
  // A type that the schema does state makes the stronger report.
  return feature.title === UNTYPED_NUMBER.title ? 2 : 1
}

function expectedOf({ symptom, seen }: Diagnosis): string {
  if (seen.requests.length > 1)
    return 'usage counts more prompt tokens for the second request, by the words that it adds.'
  return symptom.error
    ? 'HTTP 200 and a whole reply.'
    : 'The reply that the request dictates, within the wire contract.'
}
