import type { Api } from '../client/types.ts'
import type { Answered, Asker } from './asker.ts'
import { type Built, build } from './build.ts'
import { type DictationDiagnosis, diagnose } from './diagnose.ts'
import { observeGrowth } from './growth.ts'
import type { Feature, Sample } from './sample.ts'
import { findAlike, type Symptom } from './symptom.ts'

/** How many faults of one request are looked into. */
export const MAX_DIAGNOSES = 6

/** A reply, and the first part of its request that the prompt lacks or has twice. */
export interface Examined {
  answered: Answered
  lost?: Symptom
}

export interface ExamineOptions {
  /** It counts as the case's request, and not as a control. */
  own: boolean
  /** Every part is known to reach the prompt. */
  isCounted?: boolean
}

export async function examine(
  asker: Asker,
  sample: Sample,
  { own, isCounted }: ExamineOptions,
): Promise<Examined> {
  const answered = await asker.send(build(sample), { own })
  if (!answered.exchange || isCounted) return { answered }
  return { answered, lost: (await observeGrowth(asker, sample, answered)).symptoms[0] }
}

/**
 * One fault may hide another, so each trigger is taken out and the rest is sent again. `steps` holds
 * the first reply, and gets each later one.
 */
export async function* diagnoseAll(
  asker: Asker,
  steps: Examined[],
  own: boolean,
): AsyncGenerator<DictationDiagnosis> {
  const explained = await asker.once('explained', async (): Promise<DictationDiagnosis[]> => [])
  const done = new Set<string>()
  for (let count = 0; count < MAX_DIAGNOSES; count++) {
    const { answered, lost } = steps.at(-1) as Examined
    const { sample } = answered.built
    const symptom = lost ?? answered.symptoms.find(({ kind }) => !done.has(kind))
    if (!symptom) return
    const earlier =
      asker.isSettled() &&
      explained.find((each) => accountsFor(each, answered.built, symptom, asker.home))
    const diagnosis = earlier || (await diagnose(asker, answered, symptom))
    if (!earlier && diagnosis.blame === 'server') explained.push(diagnosis)
    yield diagnosis

    // A fault of batching that struck once would otherwise hide whatever this request sets off.
    const wasStray =
      !diagnosis.smallest && diagnosis.blame !== 'model' && answered.exchange?.timing.company
    if (wasStray && steps.length === 1 && !lost) {
      steps.push(await examine(asker, sample, { own }))
      continue
    }
    const features = withoutTrigger(answered.built, diagnosis, symptom.suspect)
    if (features.length === sample.features.length && !lost) done.add(symptom.kind)
    else if (earlier || features.length === sample.features.length || features.length === 0) return
    else {
      const isCounted = steps.some((step) => step.answered.exchange && !step.lost)
      steps.push(await examine(asker, { ...sample, features }, { own, isCounted }))
    }
  }
}

/** Whether a request holds the trigger of a fault that was found elsewhere, and shows its symptom. */
function accountsFor(
  diagnosis: DictationDiagnosis,
  built: Built,
  symptom: Symptom,
  home: Api,
): boolean {
  const { smallest } = diagnosis
  if (!smallest || !findAlike({ symptoms: [diagnosis.symptom] }, symptom)) return false
  const { api, stream, features } = built.sample
  const trigger = smallest.sample
  return (
    (trigger.api === home || trigger.api === api) &&
    (smallest.eitherMode || trigger.stream === stream) &&
    (trigger.features.length === 0 || withoutTrigger(built, diagnosis).length < features.length)
  )
}

/** It gives all of the features when taking some out could show nothing new. */
function withoutTrigger(
  { sample: { features }, owners }: Built,
  { smallest, cleared }: DictationDiagnosis,
  suspect?: Feature,
): readonly Feature[] {
  const trigger = smallest?.sample.features[0]
  if (smallest && !trigger) return features
  if (cleared && [...owners.values()].every((owner) => cleared.includes(owner))) return features
  const leadsTo = (feature: Feature): boolean =>
    feature.title === trigger?.title || (feature.simpler?.some(leadsTo) ?? false)
  // A string that was cut down is found by its characters. Its title is that of many.
  const core = trigger?.string?.core
  const isCulprit = (feature: Feature): boolean =>
    core ? Boolean(feature.string?.value.includes(core)) : leadsTo(feature)
  return features.filter(
    (feature) => feature !== suspect && !cleared?.includes(feature) && !isCulprit(feature),
  )
}
