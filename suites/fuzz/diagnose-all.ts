import type { Asker } from './asker.ts'
import type { Built } from './build.ts'
import { type Diagnosis, diagnose } from './diagnose.ts'
import { observeGrowth } from './growth.ts'
import type { Feature, Sample } from './sample.ts'
import type { Symptom } from './symptom.ts'

/** How many faults of one request are looked into. */
export const MAX_DIAGNOSES = 6

/**
 * One fault may hide another, so each trigger is taken out and the rest is sent again. Without
 * `own`, even the first request counts as a control.
 */
export async function* diagnoseAll(
  asker: Asker,
  whole: Sample,
  own = true,
): AsyncGenerator<Diagnosis> {
  const settled = new Set<string>()
  const isNew = ({ kind }: Symptom): boolean => !settled.has(kind)
  let answered = await asker.send(asker.build(whole), { own })
  let isCounted = false
  for (let count = 0; count < MAX_DIAGNOSES; count++) {
    const { sample } = answered.built
    const growth =
      answered.exchange && !isCounted ? await observeGrowth(asker, sample, answered) : undefined
    const lost = growth?.symptoms[0]
    if (growth && !lost) isCounted = true
    const symptom = lost ?? answered.symptoms.find(isNew)
    if (!symptom) return
    const diagnosis = await diagnose(asker, answered, symptom)
    yield diagnosis

    const features = withoutTrigger(answered.built, diagnosis, symptom.suspect)
    if (features.length === sample.features.length && !lost) settled.add(symptom.kind)
    else if (features.length === sample.features.length || features.length === 0) return
    else answered = await asker.send(asker.build({ ...sample, features }), { own })
  }
}

/** It gives all of the features when taking some out could show nothing new. */
function withoutTrigger(
  { sample: { features }, owners }: Built,
  { smallest, cleared }: Diagnosis,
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
