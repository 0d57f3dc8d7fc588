import { expect } from 'vitest'
import {
  forFullCredit,
  mentioning,
  type Tool,
  type ToolCall,
  type Trace,
  type Turn,
} from '../../src/index.ts'
import { describeCalls } from '../../src/matchers/describe-calls.ts'
import { quote } from '../../src/text/format.ts'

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
