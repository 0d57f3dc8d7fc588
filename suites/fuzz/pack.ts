import type { Api } from '../../src/client/types.ts'
import { clash, type Feature, fits, OVERRULES, type Sample } from '../../src/dictation/sample.ts'
import { sum } from '../../src/stats/summary.ts'

export type SampleShape = Pick<Sample, 'task' | 'stream' | 'features'>

/** The features that can stand in one request. Of two that clash, the first stays. */
export function pack(features: readonly Feature[], place: Pick<Sample, 'api' | 'task'>): Feature[] {
  const kept: Feature[] = []
  for (const feature of features) {
    if (fits(feature, place) && !kept.some((other) => clash(feature, other))) kept.push(feature)
  }
  return kept
}

const MAX_OPTIONS = 8
const PLACES = (['call', 'say'] as const).flatMap((task) =>
  [true, false].map((stream) => ({ task, stream })),
)

/**
 * Greedily covers, in this order of worth: each feature, each with and without a call, each
 * streamed and not, and each pair.
 */
export function coverPairs(features: readonly Feature[], api: Api, count: number): SampleShape[] {
  const covered = new Set<string>()
  const goalsOf = (
    feature: Feature,
    { task, stream, features: others }: SampleShape,
  ): [string, number][] => {
    const id = features.indexOf(feature)
    // Where the dictation is not judged, other options are only seen to be accepted.
    if (others.some((other) => other !== feature && other.slots?.includes(OVERRULES))) return []
    // A feature that excludes many others has few chances, so it chooses first.
    const weight = 1 + (feature.slots?.length ?? 0)
    return [
      [`${id}`, 1000 * weight],
      [`${id} ${task}`, 100 * weight],
      [`${id} ${task} ${stream}`, 20 * weight],
      ...others.map((other): [string, number] => [
        [id, features.indexOf(other)].sort().join('+'),
        1,
      ]),
    ]
  }
  const gainOf = (feature: Feature, part: SampleShape): number =>
    sum(goalsOf(feature, part).map(([goal, worth]) => (covered.has(goal) ? 0 : worth)))

  function fill(place: (typeof PLACES)[number]): { part: SampleShape; gain: number } {
    const part = { ...place, features: [] as Feature[] }
    let gain = 0
    while (part.features.length < MAX_OPTIONS) {
      const [best] = features
        .filter(
          (feature) =>
            fits(feature, { api, ...place }) &&
            !part.features.some((other) => clash(feature, other)),
        )
        .map((feature) => ({ feature, gain: gainOf(feature, part) }))
        .sort((one, other) => other.gain - one.gain)
      if (!best) break
      gain += best.gain
      part.features.push(best.feature)
    }
    return { part, gain }
  }

  return Array.from({ length: count }, () => {
    const { part } = PLACES.map(fill).reduce((best, each) => (each.gain > best.gain ? each : best))
    for (const feature of part.features)
      for (const [goal] of goalsOf(feature, part)) covered.add(goal)
    return part
  })
}
