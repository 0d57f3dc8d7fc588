import type { Api } from '../../src/client/types.ts'
import { reduceList, reduceText } from '../../src/shrink/reduce.ts'
import { quote } from '../../src/text/format.ts'
import { TOOLS_OFFERED } from './features/options.ts'
import { type Feature, fits, type Sample } from './sample.ts'

export interface Search {
  sample: Sample
  stillFails(sample: Sample): Promise<boolean>
  home: Api
  /** The feature that the damage points at. */
  suspect?: Feature
  /** A string that arrives as another type is a trigger as a whole. */
  keepStrings: boolean
}

/** The most requests that one search may try. */
const BUDGET = 60

/** Takes a failing sample, in its mode, down to the features, and the characters, that its failure needs. */
export async function shrinkSample(search: Search): Promise<Sample> {
  let { sample } = search
  let tests = 0
  const adopt = async (change: Partial<Sample>): Promise<boolean> => {
    const candidate = { ...sample, ...change }
    if (!candidate.features.every((feature) => fits(feature, candidate)) || ++tests > BUDGET)
      return false
    const fails = await search.stillFails(candidate)
    if (fails) sample = candidate
    return fails
  }
  const replacing = (index: number, feature: Feature): Partial<Sample> => ({
    features: sample.features.with(index, feature),
  })

  if (search.suspect && sample.features.length > 1) await adopt({ features: [search.suspect] })
  await reduceList(sample.features, (features) => adopt({ features }))
  for (const index of sample.features.keys()) {
    for (let queue = [...(sample.features[index]?.simpler ?? [])]; queue.length > 0; ) {
      const simpler = queue.shift() as Feature
      if (await adopt(replacing(index, simpler))) queue = [...(simpler.simpler ?? [])]
    }
  }
  if (sample.api !== search.home) await adopt({ api: search.home })
  // A refusal may need tools, and not a call.
  if (sample.task === 'call' && !(await adopt({ task: 'say' })) && sample.features.length > 0) {
    await adopt({ task: 'say', features: [...sample.features, TOOLS_OFFERED] })
  }

  for (const [index, { string }] of sample.features.entries()) {
    if (!string?.value || search.keepStrings) continue
    const put = (value: string, named = ''): Promise<boolean> =>
      adopt(replacing(index, string.replace(value, named)))
    if (await put('abcd')) continue
    const core = await reduceText(string.value, put, string.value.length > 200 ? 0.1 : 0)
    // Plain letters around it show whether its place in the string matters.
    const placed =
      (await put(`ab${core}cd`, describe(core, 'holds'))) ||
      (await put(`ab${core}`, describe(core, 'ends with'))) ||
      (await put(`${core}cd`, describe(core, 'begins with')))
    if (!placed)
      sample = { ...sample, ...replacing(index, string.replace(core, describe(core, 'is'))) }
  }
  return sample
}

/** Names a string by its kind where one bug would hit the whole kind. */
function describe(core: string, relation: string): string {
  if (core.length > 48) return 'that is long'
  if (core.trim() === '' && relation !== 'holds') return 'with white space at an end'
  if (core.length > 4 || !/\P{ASCII}/u.test(core)) return `that ${relation} ${quote(core)}`
  return 'with a character outside ASCII'
}
