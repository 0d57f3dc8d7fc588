import type { Defect, FailCause } from '../../src/causes.ts'
import { findDefect } from '../../src/client/defects.ts'
import { type Asker, createAsker } from '../../src/dictation/asker.ts'
import { measureDamage } from '../../src/dictation/compare-calls.ts'
import { copiesWell } from '../../src/dictation/copying.ts'
import { comesAgain, type DictationDiagnosis } from '../../src/dictation/diagnose.ts'
import {
  diagnoseAll,
  type Examined,
  examine,
  MAX_DIAGNOSES,
} from '../../src/dictation/diagnose-all.ts'
import { server, unknown } from '../../src/dictation/judge.ts'
import { nameTrigger } from '../../src/dictation/name-trigger.ts'
import type { Sample } from '../../src/dictation/sample.ts'
import { InfraError } from '../../src/errors.ts'
import { GROWTH } from '../../src/gate/known-failure.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { isAsKnown, type Known, readKnown, toKnown, verdictOfKnown } from './known.ts'
import { verdictOf } from './verdict.ts'

export async function runSample(sample: Sample, context: CaseContext): Promise<Verdict> {
  const asker = await createAsker(context, sample)
  if (typeof asker === 'number') {
    return { outcome: 'skipped', message: `the server has no ${sample.api} API (HTTP ${asker}).` }
  }
  const { baseline } = context
  const known = readKnown(baseline)
  const warnOfRefusal = (title: string): void =>
    context.warn(`not tested, since the server refuses it: ${title}`)
  const steps: Examined[] = []
  const refused: string[] = []
  const found: DictationDiagnosis[] = []
  try {
    const first = await examine(asker, sample, { own: true })
    if (known && (await isAsKnown(asker, first, known))) {
      known.refused.forEach(warnOfRefusal)
      baseline.keep(known)
      return verdictOfKnown(known)
    }
    steps.push(first)
    for await (const diagnosis of diagnoseAll(asker, steps, true)) {
      if (isUnsupported(diagnosis))
        refused.push(diagnosis.smallest?.sample.features[0]?.title ?? '')
      else found.push(await holdToBaseline(asker, diagnosis, first, known))
      // The sooner a case that has regressed ends, the sooner the gate stops.
      const proven = found.filter(({ blame }) => blame === 'server').length
      if (proven >= (context.isSettled() ? 1 : known?.outcome === 'pass' ? 2 : MAX_DIAGNOSES)) break
    }
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    // What was shown before the server went away still stands.
    if (!found.some(({ blame }) => blame === 'server')) {
      if (error.code !== 'context-overflow') throw error
      return { outcome: 'skipped', message: "the request does not fit the server's window." }
    }
  }
  refused.forEach(warnOfRefusal)
  const broken = await findBrokenServer(found, context)
  if (broken) return broken

  // A case that the baseline knows to fail would otherwise hide each new bug among its features.
  const nameOf = (diagnosis: DictationDiagnosis): string => nameTrigger(diagnosis, asker.home)
  const old = known?.triggers ?? []
  const isNew = (diagnosis: DictationDiagnosis): boolean => !old.includes(nameOf(diagnosis))
  const added = found.find((each) => each.blame === 'server' && each.smallest && isNew(each))
  if (added && old.length > 0 && old.length < MAX_DIAGNOSES) {
    baseline.regressed(`it found a fault that the baseline did not have: ${nameOf(added)}`)
  }
  const dropped = known && refused.find((title) => !known.refused.includes(title))
  if (dropped) baseline.regressed(`the server now refuses what it served before: ${dropped}`)

  const verdict = await verdictOf(found, isNew, asker.home, context)
  // A model that miscopies adds damage of its own, which any change of kernels may double.
  if (
    verdict.outcome === 'fail' &&
    (known?.size || (await copiesWell(asker, sample).catch(() => false)))
  ) {
    verdict.size = sizeOf(steps[0] as Examined)
  }
  const triggers = found
    .toSorted((one, other) => Number(other.blame === 'server') - Number(one.blame === 'server'))
    .map(nameOf)
  baseline.keep(toKnown(verdict, steps, { triggers, refused }))
  if (!dropped || verdict.outcome === 'fail') return verdict
  const finding = `the server refuses ${dropped}`
  return { outcome: 'fail', cause: 'protocol-violation', finding, message: `refused: ${dropped}` }
}

function sizeOf({ answered: { built, exchange } }: Examined): number | undefined {
  return (exchange && measureDamage(built.calls, exchange.reply)) || undefined
}

/**
 * The controls take damage that also hits plain text, or spares forced output, for the model's. But
 * the model has not changed since the baseline. A miscopied value may still turn on a near tie, so
 * what counts is a defect where there was none, or far more damage than a known fault did.
 */
async function holdToBaseline(
  asker: Asker,
  diagnosis: DictationDiagnosis,
  first: Examined,
  known: Known | undefined,
): Promise<DictationDiagnosis> {
  const { blame, symptom } = diagnosis
  if (!known) return diagnosis
  const { built, symptoms } = first.answered
  if (blame === 'server') {
    if (symptom.source !== 'server' || diagnosis.smallest) return diagnosis
    if (await comesAgain(asker, (diagnosis.seen.built ?? built).sample, symptom)) return diagnosis
    // The old server may have done it as often, in other cases. The run's counts of replies tell that.
    return { ...diagnosis, ...unknown('It does not come again.') }
  }
  const isBroken =
    symptom.detail.includes('\uFFFD') || JSON.stringify(symptom.argument ?? '').includes('\uFFFD')
  const isNewDefect = known.outcome === 'pass' && (isBroken || DEFECTS.includes(symptom.cause))
  const hasGrown = known.size !== undefined && (sizeOf(first) ?? 0) > GROWTH * known.size
  if (!isNewDefect && !hasGrown) return diagnosis
  if (!(await comesAgain(asker, built.sample, symptoms[0] ?? symptom))) return diagnosis
  const evidence = `The same model ${hasGrown ? 'got far more of this right' : 'got this right'} in the baseline.`
  const fault = isBroken ? 'broken-character' : symptom.fault
  return { ...diagnosis, symptom: { ...symptom, fault }, ...server(evidence) }
}

const DEFECTS: readonly FailCause[] = [
  'degenerate-output',
  'tool-parser-error',
  'leaked-tool-call',
  'malformed-arguments',
  'empty-answer',
]
const NO_REPLY = ['empty-answer', 'degenerate-output', 'tool-parser-error']
/** A server that loses a reply now and then would be called broken in every few runs on one try. */
const PLAINEST_TRIES = 3

/** Every control fails on a server that says nothing at all, which would leave the blame untold. */
async function findBrokenServer(
  found: DictationDiagnosis[],
  context: CaseContext,
): Promise<Verdict | undefined> {
  if (found.some(({ blame }) => blame === 'server')) return undefined
  if (!found.some(({ symptom }) => NO_REPLY.includes(symptom.cause))) return undefined
  const request = {
    messages: [{ role: 'user', content: 'Say OK.' }],
    maxTokens: 128,
    thinking: 'off',
  } as const
  let defect: Defect | undefined
  for (let trial = 1; trial <= PLAINEST_TRIES; trial++) {
    defect = findDefect(
      await context.server.client.send(request, { signal: context.signal, trial }),
    )
    if (!defect || !NO_REPLY.includes(defect.cause)) return undefined
  }
  const finding = 'even "Say OK." gets no usable reply'
  return (
    defect && {
      outcome: 'fail',
      cause: defect.cause,
      fault: defect.cause,
      finding,
      message: `${finding}: ${defect.message}`,
    }
  )
}

/** A server may lack an optional feature and say so. To refuse it only beside another is a bug. */
function isUnsupported({ symptom, smallest }: DictationDiagnosis): boolean {
  const { features = [] } = smallest?.sample ?? {}
  const isAlone = features.length === 1 && smallest?.sample.stream === false
  return (
    symptom.error !== undefined &&
    symptom.source === 'server' &&
    isAlone &&
    features[0]?.optional === true
  )
}
