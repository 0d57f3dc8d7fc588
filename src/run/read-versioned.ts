import { type ParseError, parse } from 'jsonc-parser'
import type { z } from 'zod'
import { UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { numberAt, tryParseJson } from '../json.ts'
import { quote } from '../text/format.ts'

/** The file may well be whole, so nothing may replace it. */
export class NewerFormatError extends UsageError {}

export function refuseNewerFormat(file: string, json: unknown, newest: number): void {
  if ((numberAt(json, 'formatVersion') ?? 0) > newest) {
    throw new NewerFormatError(
      `${file} was written by a newer vitest-tool-eval. Upgrade to read it.`,
    )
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
  const problem =
    json === undefined ? describeBadJson(text) : `${issue?.path.join('.')}: ${issue?.message}`
  throw new UsageError(`${file} is not a ${what} (${problem}). Restore it, or name another.`)
}

function describeBadJson(text: string): string {
  // V8 gives no position for an unexpected token.
  const errors: ParseError[] = []
  try {
    parse(text.trimEnd(), errors, { disallowComments: true })
  } catch {
    return 'its JSON is nested too deep'
  }
  const line = text.slice(0, errors[0]?.offset).split('\n').length
  const content = text.split('\n')[line - 1]?.trim() ?? ''
  if (/^<{7}/.test(content)) return `it holds a merge conflict at line ${line}`
  return `it is not JSON at line ${line}: ${quote(content, 80)}`
}
