import type { Api } from '../client/types.ts'
import { digest } from '../digest.ts'
import type { Asker } from './asker.ts'
import { build } from './build.ts'
import { AS_STRING } from './compare-calls.ts'
import { PLAIN } from './features/argument.ts'
import { UNTYPED_NUMBER } from './features/spellings.ts'
import type { Feature, Sample } from './sample.ts'
import { shrinkSample } from './shrink-sample.ts'
import { findAlike, miscopyIn, type SampleResult, type Symptom } from './symptom.ts'

export interface Smallest {
  sample: Sample
  /** It fails streamed and not. */
  eitherMode: boolean
  /** The sample with one thing plainer, which does not fail. There is none if any request does. */
  twin?: Sample
  /** Its schema is one of many in which the parser does not find the type. */
  needsPlainType?: true
}

/** One way of asking: by dictation, with the output forced, or for the prompt's count. */
export interface Way<Seen> {
  /** Searches by one name share what they have tried. */
  name: string
  ask(sample: Sample): Promise<Seen | undefined>
}

export interface SmallestFailure<Seen> {
  smallest: Smallest
  seen: Seen
  symptom: Symptom
}

/** Shrinks by one way of asking. It gives `undefined` when the failure does not come again. */
export async function findSmallest<Seen extends SampleResult>(
  asker: Asker,
  way: Way<Seen>,
  whole: Sample,
  first: Symptom,
): Promise<SmallestFailure<Seen> | undefined> {
  const { home } = asker
  const tried = remembering(asker, way)
  const sample = await shrinkSample({
    sample: whole,
    stillFails: async (each) => findAlike(await tried(each), first) !== undefined,
    home,
    suspect: first.suspect,
    keepStrings: first.kind === 'retyped' || first.kind.startsWith('growth'),
  })
  // A value that breaks the call's syntax takes its neighbours along, and they are no part of the trigger.
  const { features } = sample
  if (first.source === 'either' && features.length > 1 && features.every((f) => f.forceable)) {
    for (const feature of features) {
      const alone = { ...sample, features: [feature] }
      const wrong = miscopyIn(await tried(alone))
      if (wrong?.source === 'either') return findSmallest(asker, way, alone, wrong)
    }
  }
  const found = await tryBothModes(way, sample, first, home)
  if (found && (await needsPlainType(tried, found))) found.smallest.needsPlainType = true
  return found
}

type TrySample = (sample: Sample) => Promise<Pick<SampleResult, 'symptoms'>>

/**
 * One bug turns many cases red, and their searches soon meet. What a search ends on is always sent
 * afresh, and an error is never kept, since it may have been an outage.
 */
function remembering<Seen extends SampleResult>(asker: Asker, way: Way<Seen>): TrySample {
  return async (sample) => {
    const known = await asker.once(
      `tried ${way.name} ${asker.trial}`,
      async () => new Map<string, Promise<Symptom[]>>(),
    )
    const titles = sample.features.map(({ title }) => title)
    const key = digest([sample.api, build(sample).body, titles])
    // Kept while it is in flight too, since those searches run at once.
    const asked = known.get(key) ?? way.ask(sample).then((seen) => seen?.symptoms ?? [])
    known.set(key, asked)
    const symptoms = await asked.catch((error: unknown) => {
      known.delete(key)
      throw error
    })
    if (symptoms.some(({ error }) => error)) known.delete(key)
    return { symptoms }
  }
}

/** A parser that makes a string even of an untyped number does so wherever it misses the type. */
async function needsPlainType(
  tried: TrySample,
  { smallest, symptom }: SmallestFailure<unknown>,
): Promise<boolean> {
  const { sample } = smallest
  const failsWith = async (feature: Feature): Promise<boolean> =>
    findAlike(await tried({ ...sample, features: [feature] }), symptom) !== undefined
  return (
    symptom.argument?.fate === AS_STRING &&
    sample.features.length === 1 &&
    !sample.features[0]?.plainlyTyped &&
    (await failsWith(UNTYPED_NUMBER)) &&
    !(await failsWith(PLAIN.integer))
  )
}

async function tryBothModes<Seen extends SampleResult>(
  way: Way<Seen>,
  sample: Sample,
  first: Symptom,
  home: Api,
): Promise<SmallestFailure<Seen> | undefined> {
  const seen = await way.ask(sample)
  const symptom = findAlike(seen, first)
  if (!seen || !symptom) return undefined

  const flipped = { ...sample, stream: !sample.stream }
  const other = await way.ask(flipped)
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
