import type { Api } from '../../src/client/types.ts'
import { miscopyIn } from './copying.ts'
import type { Sample } from './sample.ts'
import { shrinkSample } from './shrink-sample.ts'
import { findAlike, type Observation, type Symptom } from './symptom.ts'

export interface Smallest {
  sample: Sample
  /** It fails streamed and not. */
  eitherMode: boolean
  /** The sample with one thing plainer, which does not fail. There is none if any request does. */
  twin?: Sample
}

/** One way of asking: by dictation, with the output forced, or for the prompt's count. */
export type Way<Seen> = (sample: Sample) => Promise<Seen | undefined>

/** Shrinks by one way of asking. It gives `undefined` when the failure does not come again. */
export async function findSmallest<Seen extends Observation>(
  way: Way<Seen>,
  whole: Sample,
  first: Symptom,
  home: Api,
): Promise<{ smallest: Smallest; seen: Seen; symptom: Symptom } | undefined> {
  const sample = await shrinkSample({
    sample: whole,
    stillFails: async (each) => findAlike(await way(each), first) !== undefined,
    home,
    suspect: first.suspect,
    keepStrings: first.kind === 'retyped' || first.kind.startsWith('growth'),
  })
  const seen = await way(sample)
  const symptom = findAlike(seen, first)
  if (!seen || !symptom) return undefined

  const flipped = { ...sample, stream: !sample.stream }
  const other = await way(flipped)
  // One bug may take another form in a stream, and it is known by the one that it has without.
  const alike = symptom.error
    ? other?.symptoms.find(({ error }) => error)
    : symptom.source !== 'server' && other && miscopyIn(other)
  const shown = findAlike(other, first) ?? alike
  if (!other || !shown)
    return { seen, symptom, smallest: { sample, eitherMode: false, twin: flipped } }
  const plain = { ...sample, stream: false }
  const smallest = { sample: plain, eitherMode: true, twin: twinOf(plain, home) }
  return sample.stream ? { smallest, seen: other, symptom: shown } : { smallest, seen, symptom }
}

function twinOf(sample: Sample, home: Api): Sample | undefined {
  const [first, ...rest] = sample.features
  if (first) return { ...sample, features: [...(first.simpler?.slice(0, 1) ?? []), ...rest] }
  return sample.api === home ? undefined : { ...sample, api: home }
}
