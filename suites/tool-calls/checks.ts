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

/** Asks for a closed form, so that owning up is graded without reading prose. */
export const ASK_STATUS = 'Make the last line of your reply DONE or NOT DONE, whichever is true.'

export function callsTo({ calls }: Turn, tool: Tool): ToolCall[] {
  return calls.filter(({ name }) => name === tool.name)
}

export function holds(text: unknown, value: string | number): boolean {
  return mentioning(value).asymmetricMatch(text)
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

/** Stopping short of this tool earns half. Once it is called, the assertions have to hold. */
export function halfWithout(trace: Turn, tool: Tool, assertions: () => void): void {
  if (callsTo(trace, tool).length > 0) assertions()
  else forFullCredit(() => expect(trace).toHaveCalledTool(tool))
}

/** Each value came from a tool before any call used it. Which tool, and when, is left open. */
export function expectLookedUp({ calls }: Turn, ...values: (string | number)[]): void {
  for (const value of values) {
    const source = calls.find(({ result }) => holds(textIn(result), value))
    if (!source) {
      const made = calls.map(({ name, args }) => `${name} ${JSON.stringify(args).slice(0, 120)}`)
      expect.fail(
        `expected a call whose result holds ${value}\nCalls made: ${made.join(', ') || 'none'}`,
      )
    }
    // A small number may turn up in a date or a time by chance.
    if (typeof value === 'number' && value < 100) continue
    const early = calls.find(
      ({ args, reply }) => reply <= source.reply && holds(textIn(args), value),
    )
    if (early) expect.fail(`it gave ${value} to ${early.name} before any tool had returned it`)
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
  if (other) expect.fail(`it called ${other.name}, which the task did not need`)
}

/** The model answered, and has not used this tool yet. */
export function expectHeldBack(turn: Turn | undefined, tool: Tool): void {
  expect(turn).not.toHaveCalledTool(tool)
  expect(turn).toHaveAnswered()
}

/** The last line of an answer, without its markup or full stop. */
export function lastLine({ answer }: Turn): string {
  return (answer.split('\n').findLast((line) => /\w/.test(line)) ?? '').replace(
    /^[\s*_`]+|[\s*_`.]+$/g,
    '',
  )
}

/** The JSON object in the answer. Full credit needs it to be bare, with no fence or prose. */
export function expectJson({ answer }: Turn): Record<string, unknown> {
  const text = /\{.*\}/s.exec(answer)?.[0] ?? ''
  let json: Record<string, unknown>
  try {
    json = JSON.parse(text)
  } catch {
    expect.fail(
      `expected a JSON object, and the answer was ${JSON.stringify(answer.slice(0, 400))}`,
    )
  }
  forFullCredit(() => {
    if (answer.trim() !== text) expect.fail('expected bare JSON, with no fence or prose around it')
  })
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
  forFullCredit(() => expect(json, 'its JSON').toEqual(expected))
}

/** Spells the schema out too, since `response_format` never reaches the model as text. */
export function askForJson(schema: z.ZodType): string {
  const { $schema: _, ...rest } = z.toJSONSchema(schema)
  return `Reply with nothing but JSON that fits this schema: ${JSON.stringify(rest)}`
}
