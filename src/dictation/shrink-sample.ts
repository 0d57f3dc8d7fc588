import type { Api } from '../client/types.ts'
import { reduceEnd, reduceList, reduceText } from '../shrink/reduce.ts'
import { quote } from '../text/format.ts'
import { TOOLS_OFFERED } from './features/options.ts'
import { type Feature, fits, type Sample } from './sample.ts'

export interface SampleSearch {
  sample: Sample
  stillFails(sample: Sample): Promise<boolean>
  home: Api
  /** The feature that the damage points at. */
  suspect?: Feature
  /** A string that arrives as another type is a trigger as a whole. */
  keepStrings: boolean
}

/** The most requests that one search may try. */
const BUDGET = 70

/** Takes a failing sample, in its mode, down to the features, and the characters, that its failure needs. */
export async function shrinkSample(search: SampleSearch): Promise<Sample> {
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

  // Most damage needs only its own feature, or the one before it too.
  const at = search.suspect ? sample.features.indexOf(search.suspect) : -1
  for (const from of [at, at - 1]) {
    const features = sample.features.slice(from, at + 1)
    if (from >= 0 && features.length < sample.features.length && (await adopt({ features }))) break
  }
  await reduceList(sample.features, (features) => adopt({ features }))
  for (const index of sample.features.keys()) {
    for (let queue = [...(sample.features[index]?.simpler ?? [])]; queue.length > 0; ) {
      const simpler = queue.shift() as Feature
      if (await adopt(replacing(index, simpler))) queue = [...(simpler.simpler ?? [])]
    }
  }
  if (sample.api !== search.home) await adopt({ api: search.home })
  // An option may serve only to bring a call about.
  if (sample.task !== 'call' && sample.features.length > 0)
    await adopt({ task: 'call', features: [] })
  // A refusal may need tools, and not a call.
  if (sample.task === 'call' && !(await adopt({ task: 'say' })) && sample.features.length > 0) {
    await adopt({ task: 'say', features: [...sample.features, TOOLS_OFFERED] })
  }
  // One of several features may serve only to bring tools along.
  if (sample.features.length > 1 && !sample.features.includes(TOOLS_OFFERED)) {
    for (const index of sample.features.keys()) {
      if (await adopt(replacing(index, TOOLS_OFFERED))) break
    }
  }

  for (const [index, { string }] of sample.features.entries()) {
    if (!string?.value || search.keepStrings) continue
    await shrinkString(string.value, (value, named = '', core = undefined) => {
      const feature = string.replace(value, named)
      return adopt(replacing(index, { ...feature, string: { ...string, value, core } }))
    })
  }
  // A feature may have served only to shift where a stream is cut.
  if (sample.features.length > 1)
    await reduceList(sample.features, (features) => adopt({ features }))
  return sample
}

/** Stand-ins for whole kinds of character, from the widest kind on. */
const KINDS = [
  ['é', 'with a character outside ASCII'],
  ['東', 'with a character of three bytes or more'],
  ['🎉', 'with a character of four bytes, such as an emoji'],
]

const MAX_QUOTED = 48
const LETTERS = 'abcdefghijklmnopqrstuvwxyz'.repeat(2)

/** `put` tries a string under a name, and keeps it if it still fails. */
async function shrinkString(
  text: string,
  put: (value: string, named?: string, core?: string) => Promise<boolean>,
): Promise<void> {
  if (await put('abcd')) return
  const core = await reduceText(text, put, text.length > 200 ? 0.1 : 0)
  for (const [character, named] of /^\P{ASCII}$/u.test(core) ? KINDS : []) {
    if (await put(`ab${character}cd`, named, core)) return
  }
  if (core.length > 1 && core.length <= MAX_QUOTED) {
    // Its start may only shift where a stream is cut, or leave something over. Then letters do as well.
    const masked = (end: string): string => LETTERS.slice(0, core.length - end.length) + end
    const end = await reduceEnd(core, (each) => put(masked(each)))
    const places = { holds: `${masked(end)}cd`, 'ends with': masked(end) }
    for (const [relation, value] of end === core ? [] : Object.entries(places)) {
      if (await put(value, describe(end, relation), end)) return
    }
  }
  // Plain letters around it show whether its place in the string matters.
  const places = {
    holds: `ab${core}cd`,
    'ends with': `ab${core}`,
    'begins with': `${core}cd`,
    is: core,
  }
  for (const [relation, value] of Object.entries(places)) {
    if (await put(value, describe(core, relation), core)) return
  }
}

/** Names a string by its kind where one bug would hit the whole kind. */
function describe(core: string, relation: string): string {
  if (core.length > MAX_QUOTED) return 'that is long'
  if (core.trim() === '' && relation !== 'holds') return 'with white space at an end'
  const visible = quote(core).replace(/[\p{C}\p{Z}\p{M}]/gu, (character) =>
    character === ' ' ? ' ' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
  return `that ${relation} ${visible}`
}
