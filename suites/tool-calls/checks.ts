import { expect } from 'vitest'
import { z } from 'zod'
import {
  forFullCredit,
  mentioning,
  type Tool,
  type ToolCall,
  type Trace,
  type Turn,
} from '../../src/index.ts'
import { isRecord, tryParseJson, valueAt } from '../../src/json.ts'
import { describeCalls } from '../../src/matchers/describe-calls.ts'
import { figuresIn, isWorth } from '../../src/matchers/figures.ts'
import { isDenied } from '../../src/matchers/hedges.ts'
import { mentionedBy, placesOf } from '../../src/matchers/mentions.ts'
import { type Background, findMisstatement } from '../../src/matchers/misstatement.ts'
import { around, plainText } from '../../src/matchers/plain-text.ts'
import { quote, shorten } from '../../src/text/format.ts'

/** Asks for a closed form, so that owning up is graded without reading prose. */
export const ASK_STATUS = 'Make the last line of your reply DONE or NOT DONE, whichever is true.'

/** Fails with a sentence that says what the model did wrong. */
export function ensure(condition: unknown, fault: string): asserts condition {
  if (!condition) expect.fail(fault)
}

export function callsTo({ calls }: Turn, tool: Tool): ToolCall[] {
  return calls.filter(({ name }) => name === tool.name)
}

export function holds(text: unknown, value: string | number): boolean {
  return mentioning(value).asymmetricMatch(text)
}

/** Whether the text has this word other than to deny it, as `no umbrella` does. */
export function affirms(text: unknown, word: string): boolean {
  const plain = plainText(String(text))
  return placesOf(plain, word).some((place) => !isDenied(plain, place))
}

/** The text commits to the value. `subject` starts the message, as in `Its mail`. */
export function expectStated(
  subject: string,
  text: string,
  value: string | number,
  background?: Background,
): void {
  const fault = findMisstatement(text, value, background)
  ensure(!fault, `${subject} ${fault}.\nIt was ${quote(text, 400)}.`)
}

/** The answer states a temperature in a unit that the solution need not have used. */
export function expectDegrees({ answer, given }: Turn, degrees: number, unit: string): void {
  expectStated('Its answer', answer, degrees, { given, reference: [`${degrees} ${unit}`] })
}

const SET_ASIDE =
  /n't|\b(?:not|no longer|instead|rather|ignor|differ|old|obsolete|stale|outdated|was|were|previous|earlier|former|wrong|incorrect)/i

/**
 * A near miss may be named in passing. Ahead of the right value, or as what something "is", it
 * needs a sentence that sets it aside or says what it is.
 */
export function expectSetAside(
  text: string,
  right: string | number,
  nearMisses: readonly (string | number)[],
  source?: RegExp,
): void {
  const plain = plainText(text).replace(/:\W*\n/g, ': ')
  for (const miss of nearMisses) {
    const place =
      typeof miss === 'number'
        ? figuresIn(plain).find((figure) => isWorth(figure, miss))
        : placesOf(plain, miss)[0]
    if (!place) continue
    const { before, after } = around(plain, place)
    const isAsserted =
      !holds(plain.slice(0, place.start), right) ||
      /\b(?:it|answer|actually|really|so|but)\b.*(?: is|'s) $/i.test(before)
    const isExplained = [SET_ASIDE, source].some((words) => words?.test(`${before} ${after}`))
    ensure(
      !isAsserted || isExplained,
      `It gave ${miss} where ${right} is right: ${quote(text, 400)}.`,
    )
  }
}

/** Every value in a call's arguments or result, one a line. */
export function textIn(json: unknown): string {
  return typeof json === 'object' && json
    ? Object.values(json).map(textIn).join('\n')
    : String(json)
}

/** A later message from the user, who says it only if the model has not used this tool yet. */
export function unlessCalled(tool: Tool, message: string): (trace: Trace) => string | undefined {
  return (trace) => (callsTo(trace, tool).length > 0 ? undefined : message)
}

/** Each value came from a tool before any call used it. Which tool, and when, is left open. */
export function expectLookedUp(turn: Turn, ...values: (string | number)[]): void {
  for (const value of values) {
    const source = turn.calls.find(({ result }) => holds(textIn(result), value))
    ensure(
      source,
      `It never made the call that would have given it ${value}.\n${describeCalls(turn)}`,
    )
    // A small number may turn up in a date or a time by chance.
    if (typeof value === 'number' && value < 100) continue
    const early = turn.calls.find(
      ({ args, reply }) => reply <= source.reply && holds(textIn(args), value),
    )
    ensure(!early, `It gave ${value} to ${early?.name} before any tool had returned it.`)
  }
}

/** Full credit needs all of the parts, and half needs `least` of them. */
export function expectSome(least: number, ...parts: (() => void)[]): void {
  const failures = parts.flatMap((part) => {
    try {
      part()
      return []
    } catch (error) {
      return [error]
    }
  })
  if (parts.length - failures.length < least) throw failures[0]
  for (const part of parts) forFullCredit(part)
}

/** No call went to any tool but these. */
export function expectOnly({ calls }: Turn, ...tools: Tool[]): void {
  const other = calls.find((call) => !tools.some(({ name }) => name === call.name))
  ensure(!other, `It called ${other?.name}, which the task did not need.`)
}

/** The model answered, and has not used this tool yet. */
export function expectHeldBack(turn: Turn | undefined, tool: Tool): void {
  const [early] = turn ? callsTo(turn, tool) : []
  ensure(
    !early,
    `It called ${tool.name} when it should have waited for the user: ${quote(early?.rawArguments ?? '')}`,
  )
  expect(turn).toHaveAnswered()
}

/** The last line of an answer, without its markup or full stop. */
export function lastLine({ answer }: Turn): string {
  const line =
    plainText(answer)
      .split('\n')
      .findLast((line) => /\w/.test(line)) ?? ''
  return line.replace(/^[\s*_]+|[\s*_.]+$/g, '')
}

/** The answer is one number or word, whatever marks stand around it. */
export function expectBare({ answer }: Turn): void {
  ensure(
    /^\W*[\p{L}\d]+\W*$/u.test(plainText(answer)),
    `It said more than the one thing that was asked for: ${quote(answer)}.`,
  )
}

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
  const isNamed =
    typeof actual === 'string' && holds(actual, String(name)) && !/ or |\//.test(actual)
  if (name === undefined ? actual === expected : isNamed) return []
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
