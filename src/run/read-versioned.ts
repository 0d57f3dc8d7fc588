import type { z } from 'zod'
import { UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { numberAt, tryParseJson } from '../json.ts'

export function refuseNewerFormat(file: string, json: unknown, newest: number): void {
  if ((numberAt(json, 'formatVersion') ?? 0) > newest) {
    throw new UsageError(`${file} was written by a newer vitest-tool-eval. Upgrade to read it.`)
  }
}

/** Reads a JSON file that carries a `formatVersion`. `what` names its kind in errors. */
export function readVersioned<T>(
  file: string,
  what: string,
  schema: z.ZodType<T>,
  newest: number,
): T {
  const text = readText(file, `the ${what}`)
  const json = tryParseJson(text)
  refuseNewerFormat(file, json, newest)
  const parsed = schema.safeParse(json)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const unreadable = /^<{7} /m.test(text) ? 'it holds a merge conflict' : 'it is not JSON'
  const problem = json === undefined ? unreadable : `${issue?.path.join('.')}: ${issue?.message}`
  throw new UsageError(`${file} is not a ${what} (${problem}). Restore it, or name another.`)
}
