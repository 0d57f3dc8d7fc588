import { digest } from '../../src/digest.ts'
import { InfraError } from '../../src/errors.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { formatCount } from '../../src/text/format.ts'
import { type Asker, createAsker } from './asker.ts'
import { type Diagnosis, diagnose } from './diagnose.ts'
import { observeGrowth } from './growth.ts'
import { nameTrigger } from './name-trigger.ts'
import type { Feature, Sample } from './sample.ts'

/** How many faults of one request are looked into. */
const MAX_DIAGNOSES = 5

export async function runSample(sample: Sample, context: CaseContext): Promise<Verdict> {
  const asker = await createAsker(context, sample)
  if (typeof asker === 'number') {
    return { outcome: 'skipped', message: `the server has no ${sample.api} API (HTTP ${asker}).` }
  }
  const found: Diagnosis[] = []
  try {
    for await (const diagnosis of diagnoseAll(asker, sample)) {
      if (!isUnsupported(diagnosis)) found.push(diagnosis)
      else
        context.warn(
          `not tested, since the server refuses it: ${diagnosis.smallest?.sample.features[0]?.title}`,
        )
    }
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    // What was shown before the server went away still stands.
    if (!found.some(({ blame }) => blame === 'server')) {
      if (error.code !== 'context-overflow') throw error
      return { outcome: 'skipped', message: "the request does not fit the server's window." }
    }
  }
  return verdictOf(found, asker, context)
}

/** One fault may hide another, so each trigger is taken out and the rest is sent again. */
export async function* diagnoseAll(
  asker: Asker,
  whole: Sample,
  own = true,
): AsyncGenerator<Diagnosis> {
  const settled = new Set<string>()
  let sample = whole
  for (
    let count = 0, answered = await asker.send(asker.build(sample), { own });
    count < MAX_DIAGNOSES;
    count++
  ) {
    const isNew = ({ kind }: { kind: string }): boolean => !settled.has(kind)
    const growth =
      answered.exchange && !settled.has('growth')
        ? await observeGrowth(asker, sample, answered)
        : undefined
    const symptom = growth?.symptoms.find(isNew) ?? answered.symptoms.find(isNew)
    if (!symptom) return
    const diagnosis = await diagnose(asker, answered, symptom)
    yield diagnosis

    const features = withoutTrigger(sample, diagnosis, symptom.suspect)
    const isGrowth = symptom.kind.startsWith('growth')
    if (answered.exchange && !isGrowth) settled.add('growth')
    if (features.length === sample.features.length) {
      settled.add(symptom.kind)
      if (isGrowth) return
    } else if (features.length === 0) return
    else {
      sample = { ...sample, features }
      answered = await asker.send(asker.build(sample), { own })
    }
  }
}

function withoutTrigger(
  { features }: Sample,
  { smallest }: Diagnosis,
  owner?: Feature,
): readonly Feature[] {
  const trigger = smallest?.sample.features[0]
  if (!trigger) return features.filter((feature) => feature !== owner)
  const leadsTo = (feature: Feature): boolean =>
    feature.title === trigger.title || (feature.simpler?.some(leadsTo) ?? false)
  const culprits = features.filter(
    (feature) => (leadsTo(feature) && !trigger.string) || feature === owner,
  )
  // A shrunk string has a title of its own, and is found by its text.
  const holders = features.filter(
    ({ string }) =>
      trigger.string && string?.value.includes(trigger.string.value.replace(/^ab|cd$/g, '')),
  )
  const dropped = culprits.length > 0 ? culprits : holders
  return features.filter((feature) => !dropped.includes(feature))
}

/** A server may lack an optional feature and say so. To refuse it only beside another is a bug. */
function isUnsupported({ symptom, smallest }: Diagnosis): boolean {
  const { features = [] } = smallest?.sample ?? {}
  const isAlone = features.length === 1 && smallest?.sample.stream === false
  return (
    symptom.error !== undefined &&
    symptom.source === 'server' &&
    isAlone &&
    features[0]?.optional === true
  )
}

const BLAMES = ['server', 'cannot tell', 'model']

function verdictOf(found: Diagnosis[], { home }: Asker, context: CaseContext): Verdict {
  // A fault that any request shows is in many cases, and must not hide one that only this shows.
  const rank = ({ blame, smallest }: Diagnosis): number =>
    BLAMES.indexOf(blame) * 2 + Number(!smallest?.sample.features.length)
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
