import { expect } from 'vitest'
import { z } from 'zod'
import { forFullCredit, type Turn } from '../../src/index.ts'
import { isRecord, tryParseJson, valueAt } from '../../src/json.ts'
import { mentionedBy } from '../../src/matchers/mentions.ts'
import { quote, shorten } from '../../src/text/format.ts'
import { ensure, holds } from './checks.ts'

/** The JSON object in the answer. Full credit needs it to be bare, with no fence or prose. */
export function expectJson({ answer }: Turn): Record<string, unknown> {
  const text = /\{.*\}/s.exec(answer)?.[0] ?? ''
  const json = tryParseJson(text)
  ensure(isRecord(json), `Its answer is not a JSON object: ${quote(answer, 400)}.`)
  forFullCredit(() => ensure(answer.trim() === text, 'It put a fence or prose around its JSON.'))
  return json
}

/** The answer is this JSON. Other fields or values earn half, if it holds the `essential` ones. */
export function expectJsonOf(
  turn: Turn,
  expected: object,
  ...essential: (string | number)[]
): void {
  const json = expectJson(turn)
  expect(turn).toHaveAnswered(...essential)
  forFullCredit(() => {
    const faults = differences(json, expected, [])
    ensure(faults.length === 0, `In its JSON, ${faults.slice(0, 5).join(', and ')}.`)
  })
}

function differences(actual: unknown, expected: unknown, path: string[]): string[] {
  const [name] = mentionedBy(expected) ?? []
  const areNested = [isRecord, Array.isArray].some((is) => is(actual) && is(expected))
  if (name === undefined && areNested) {
    return Object.keys(Object.assign({}, expected, actual)).flatMap((key) =>
      differences(valueAt(actual, key), valueAt(expected, key), [...path, key]),
    )
  }
  const isRight =
    typeof actual === 'string' &&
    holds(actual, String(name)) &&
    !/ or |\/|\b[Nn]ot |, [a-z]/.test(actual)
  if (name === undefined ? actual === expected : isRight) return []
  const key = path.join('.')
  if (expected === undefined) return [`${key} was not asked for`]
  if (actual === undefined) return [`${key} is missing`]
  return [
    `${key} is ${shorten(JSON.stringify(actual), 160)} and should be ${JSON.stringify(name ?? expected)}`,
  ]
}

/** Spells the schema out too, since `response_format` never reaches the model as text. */
export function askForJson(schema: z.ZodType): string {
  const { $schema: _, ...rest } = z.toJSONSchema(schema)
  return `Reply with nothing but JSON that fits this schema: ${JSON.stringify(rest)}`
}
