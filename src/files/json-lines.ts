import type { z } from 'zod'
import { messageOf, UsageError } from '../errors.ts'
import { isTooDeep, MAX_JSON_DEPTH } from '../json.ts'
import { shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import {
  describeLine,
  type LinePlace,
  readLines,
  readTextAt,
  refuseLongLine,
} from './read-lines.ts'
import { unreadable } from './unreadable.ts'

const FIX = 'Write one JSON object on each line.'

export interface JsonRow {
  value: unknown
  place: LinePlace
}

/**
 * Streams the rows of a JSON Lines file, one in memory at a time. Blank lines are passed over.
 * `what` names the file in errors, such as "the dataset".
 */
export async function* readJsonLines(path: string, what: string): AsyncGenerator<JsonRow> {
  try {
    for await (const { text, place } of readLines(path)) {
      if (text === undefined) refuseLongLine(place, FIX)
      if (text.trim()) yield { value: parseJsonAt(text, place), place }
    }
  } catch (error) {
    unreadable(path, what)(error)
  }
}

/** Reads again the one row that was found at `place`. */
export async function readJsonLineAt(place: LinePlace, what: string): Promise<unknown> {
  try {
    return parseJsonAt(readTextAt(place), place)
  } catch (error) {
    return unreadable(place.path, what)(error)
  }
}

/** Checks a row's shape. The error names the row by `where`, the field, and `expected`. */
export function parseRow<T>(
  schema: z.ZodType<T>,
  value: unknown,
  where: string,
  expected: string,
): T {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const field = issue?.path.length ? `${issue.path.join('.')}: ` : ''
  throw new UsageError(`${where}: ${oneLine(`${field}${issue?.message}`)}. ${expected}`)
}

export function parseJsonAt(text: string, place: LinePlace): unknown {
  // A stream is decoded leniently, and only the bytes tell a bad one from a real U+FFFD.
  if (text.includes('\uFFFD') || text[1] === '\0') readTextAt(place)
  let value: unknown
  try {
    value = JSON.parse(text.trim())
  } catch (error) {
    const problem = oneLine(shorten(messageOf(error), 160))
    throw new UsageError(`${describeLine(place)}: it is not JSON (${problem}). ${FIX}`)
  }
  if (isTooDeep(value)) refuseDeepJson(place)
  return value
}

export function refuseDeepJson(place: Pick<LinePlace, 'path' | 'line'>): never {
  throw new UsageError(
    `${describeLine(place)}: its JSON is nested over ${MAX_JSON_DEPTH} deep. Mend or remove it.`,
  )
}
