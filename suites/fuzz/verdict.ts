import type { Api } from '../../src/client/types.ts'
import type { DictationDiagnosis } from '../../src/dictation/diagnose.ts'
import { UNTYPED_NUMBER } from '../../src/dictation/features/spellings.ts'
import { kindOfFault, nameFault, nameTrigger } from '../../src/dictation/name-trigger.ts'
import { digest } from '../../src/digest.ts'
import { firstOfEach } from '../../src/group-by.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { Evidence } from '../../src/run/request-log.ts'
import { formatCount } from '../../src/text/format.ts'
import { describeResponse } from './describe-response.ts'
import { requestsShowing } from './signs.ts'

const BLAMES = ['server', 'cannot tell', 'model']

/** The gravest diagnosis decides, and among equals one that is `isNew`. */
export async function verdictOf(
  found: DictationDiagnosis[],
  isNew: (diagnosis: DictationDiagnosis) => boolean,
  home: Api,
  context: CaseContext,
): Promise<Verdict> {
  const rank = (each: DictationDiagnosis): number =>
    BLAMES.indexOf(each.blame) * 6 + Number(!isNew(each)) * 3 + breadthOf(each)
  const [head, ...others] = found.toSorted((one, other) => rank(one) - rank(other))
  if (!head) return { outcome: 'pass' }
  const trigger = nameTrigger(head, home)
  const finding = nameFault(head, home)
  const { symptom, seen, blame, evidence } = head
  const last = String(seen.requests.at(-1)?.body)
  const lines = [
    `${trigger}.`,
    ...(symptom.detail === symptom.effect ? [] : [symptom.detail]),
    `Verdict: ${blame}. ${evidence}`,
  ]
  if (blame === 'model') return { outcome: 'skipped', message: lines.join('\n') }

  const further = firstOfEach(others, (other) => nameTrigger(other, home)).filter(
    (other) => other.blame === 'server' && nameTrigger(other, home) !== trigger,
  )
  context.leaveRepro({
    ...(await evidenceOf(head, home)),
    others: await Promise.all(further.map((other) => evidenceOf(other, home))),
  })
  if (head.smallest) {
    const bytes = Buffer.byteLength(last)
    context.metrics.shrunkBytes = bytes
    const path = context.attach(`fuzz-${digest(last)}.json`, last)
    lines.push(`Smallest request (${formatCount(bytes)} bytes): ${path}`)
  }
  const message = [...lines, ...further.map((each) => `Also: ${nameTrigger(each, home)}.`)].join(
    '\n',
  )
  if (blame === 'server')
    return { outcome: 'fail', cause: symptom.cause, message, finding, fault: kindOfFault(head) }
  return { outcome: 'partial', message, finding: `cannot tell: ${finding}` }
}

/** A fault that shows in many cases must not hide one that only this case shows. */
function breadthOf({ smallest }: DictationDiagnosis): number {
  const [feature] = smallest?.sample.features ?? []
  if (!smallest || !feature) return 2
  if (!smallest.needsPlainType) return 0
  // A type that the schema does state makes the stronger report.
  return feature.title === UNTYPED_NUMBER.title ? 2 : 1
}

async function evidenceOf(diagnosis: DictationDiagnosis, home: Api): Promise<Evidence> {
  const { symptom, seen } = diagnosis
  const trigger = nameTrigger(diagnosis, home)
  const response =
    seen.raw && (await describeResponse(seen.requests.at(-1)?.url.pathname, seen.raw))
  const got = [`${trigger}.`, symptom.detail !== symptom.effect && symptom.detail, response]
  return {
    trigger,
    requests: requestsShowing(symptom, seen),
    expected: expectedOf(diagnosis),
    got: got.filter(Boolean).join('\n'),
  }
}

function expectedOf({ symptom, seen }: DictationDiagnosis): string {
  if (seen.requests.length > 1)
    return 'usage counts more prompt tokens for the second request, by the words that it adds.'
  return symptom.error
    ? 'HTTP 200 and a whole reply.'
    : 'The reply that the request dictates, within the wire contract.'
}
