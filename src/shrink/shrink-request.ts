import { digest } from '../digest.ts'
import { isRecord, tryParseJson } from '../json.ts'
import { type Body, type Path, type PathGroup, walk, without, withValue } from './paths.ts'
import { reduceList, reduceText } from './reduce.ts'
import { flawsOfTools, keywords, parameters, tools, withoutEmptyTools } from './tools.ts'
import { calls, extras, flawsOfTurns, rounds, steps } from './turns.ts'

export interface ShrinkOptions {
  /** A request of Chat Completions, Messages or Responses that has been seen to fail. */
  body: Body
  /** Sends a smaller body, and tells whether it fails in the same way. What it throws is passed on. */
  stillFails(body: Body): Promise<boolean>
  /** How often `stillFails` may be called. */
  budget: number
  /** Leaves each text whole, for a failure that is judged by what the texts ask for. */
  keepTexts?: boolean
}

export interface Shrunk {
  body: Body
  tests: number
  /** The budget ended the search, so a smaller body may exist. */
  exhausted: boolean
}

/** The request itself, and what keeps its reply short and repeatable. */
const KEPT =
  /^(model|messages|input|tools|max_(completion_|output_)?tokens|temperature|cache_(salt|prompt))$/

function options(body: Body): PathGroup[] {
  return Object.keys(body)
    .filter((key) => !KEPT.test(key) && key !== 'stream_options')
    .map((key) => (key === 'stream' ? [[key], ['stream_options']] : [[key]]))
}

const TEXT_KEYS = /^(content|text|output|thinking|reasoning(_content)?|system|instructions|input)$/
/** A shorter text is not worth a request. */
const SHORT_TEXT = 24
const TEXT_SLACK = 0.25

/** The prose of a body, longest first. Names, ids and signatures have to stay as they are. */
function textsOf(body: Body): [Path, string][] {
  const isProse = (path: Path): boolean =>
    path[0] === 'tools'
      ? path.at(-1) === 'description'
      : TEXT_KEYS.test(String(path.at(-1))) ||
        path.at(-1) === 'arguments' ||
        path.indexOf('input', 1) > 0
  return [...walk(body)]
    .filter((entry): entry is [Path, string] => typeof entry[1] === 'string')
    .filter(([path, text]) => text.length > SHORT_TEXT && isProse(path))
    .sort(([, one], [, other]) => other.length - one.length)
}

/** The smallest legal request found that still fails. The largest savings are tried first. */
export async function shrinkRequest(search: ShrinkOptions): Promise<Shrunk> {
  const flawsOf = (body: Body): number => flawsOfTurns(body) + flawsOfTools(body)
  const passed = new Set<string>()
  const best: Shrunk = { body: search.body, tests: 0, exhausted: false }

  async function adopt(candidate: Body): Promise<boolean> {
    if (best.exhausted) return false
    const key = digest(candidate)
    if (key === digest(best.body)) return true
    if (passed.has(key) || flawsOf(candidate) > flawsOf(best.body)) return false
    best.exhausted = best.tests >= search.budget
    if (best.exhausted) return false
    best.tests++
    const fails = await search.stillFails(candidate)
    if (fails) best.body = candidate
    else passed.add(key)
    return fails
  }

  async function drop(partsOf: (body: Body) => PathGroup[]): Promise<void> {
    const { body } = best
    const parts = partsOf(body)
    await reduceList(parts, (kept) => {
      const keeps = new Set(kept)
      const dropped = without(body, parts.filter((part) => !keeps.has(part)).flat())
      return adopt(partsOf === tools ? withoutEmptyTools(dropped) : dropped)
    })
  }

  async function shorten(path: Path, text: string): Promise<void> {
    const put = (value: string): Promise<boolean> => adopt(withValue(best.body, path, value))
    if (path.at(-1) !== 'arguments') {
      await reduceText(text, async (kept) => kept.trim() !== '' && put(kept), TEXT_SLACK)
      return
    }
    // Arguments have to stay one JSON object.
    const args = tryParseJson(text)
    if (!isRecord(args)) return
    await reduceList(Object.entries(args), (kept) => put(JSON.stringify(Object.fromEntries(kept))))
  }

  // What one pass drops may free something that an earlier one had to keep.
  for (let before: Body | undefined; before !== best.body && !best.exhausted; ) {
    before = best.body
    for (const pass of [rounds, steps, tools, options, calls, extras]) await drop(pass)
    for (const [path, text] of search.keepTexts ? [] : textsOf(best.body)) {
      if (path[0] !== 'tools') await shorten(path, text)
    }
    for (const pass of [parameters, keywords]) await drop(pass)
  }
  for (const [path, text] of search.keepTexts ? [] : textsOf(best.body)) {
    if (path[0] === 'tools') await shorten(path, text)
  }
  return best
}
