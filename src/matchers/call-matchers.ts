import { plural, quote } from '../text/format.ts'
import { type Args, argumentFaults, showPattern } from './call-pattern.ts'
import { describeCalls } from './describe-calls.ts'
import { currentGrading } from './grading.ts'
import { asTurn, type MatcherContext, type MatcherResult } from './matcher.ts'
import type { ToolCall, Turn } from './trace.ts'

/** A tool, or its name. */
export type ToolName = string | { name: string }

/** A call to look for: a tool, or a tool with some of its arguments. */
export type CallPattern = ToolName | readonly [tool: ToolName, args: Args]

const nameOf = (tool: ToolName): string => (typeof tool === 'string' ? tool : tool.name)

function callsMatching(context: MatcherContext, turn: Turn, name: string, args: Args): ToolCall[] {
  return turn.calls.filter(
    (call) => call.name === name && argumentFaults(context, turn, call, args).length === 0,
  )
}

/** Why no call matched, going by the one that came closest. */
function describeMiss(context: MatcherContext, turn: Turn, name: string, args: Args): string {
  const [faults] = turn.calls
    .filter((call) => call.name === name)
    .map((call) => argumentFaults(context, turn, call, args))
    .sort((a, b) => a.length - b.length)
  return faults ? `In its call to ${name}, ${faults.join(', and ')}.` : `It never called ${name}.`
}

function markExpected({ isNot }: MatcherContext, call: ToolCall | undefined, args: Args): void {
  const expected = currentGrading.getStore()?.expected
  if (call && !isNot) expected?.set(call, [...(expected.get(call) ?? []), args])
}

export function toHaveCalledTool(
  this: MatcherContext,
  received: unknown,
  tool: ToolName,
  args: Args = {},
): MatcherResult {
  const turn = asTurn(received)
  const name = nameOf(tool)
  const [match] = callsMatching(this, turn, name, args)
  markExpected(this, match, args)
  const fault = (): string =>
    match
      ? `It called ${showPattern(this, name, args)}, which it should not have.`
      : describeMiss(this, turn, name, args)
  return { pass: match !== undefined, message: () => `${fault()}\n${describeCalls(turn)}` }
}

export function toHaveCalledInOrder(
  this: MatcherContext,
  received: unknown,
  ...patterns: CallPattern[]
): MatcherResult {
  const turn = asTurn(received)
  const wanted = patterns.map((pattern): [string, Args] =>
    Array.isArray(pattern) ? [nameOf(pattern[0]), pattern[1]] : [nameOf(pattern as ToolName), {}],
  )
  const found: ToolCall[] = []
  for (const [name, args] of wanted) {
    const after = found.at(-1)?.reply ?? -1
    const match = callsMatching(this, turn, name, args).find((call) => call.reply > after)
    if (!match) break
    markExpected(this, match, args)
    found.push(match)
  }
  const lacking = wanted[found.length]
  const fault = (): string => {
    const steps = wanted.map((pattern) => showPattern(this, ...pattern))
    if (!lacking) return `It called ${steps.join(', then ')}, which it should not have.`
    if (callsMatching(this, turn, ...lacking).length === 0)
      return describeMiss(this, turn, ...lacking)
    return `It did not call ${steps[found.length]} after it had the result of ${steps[found.length - 1]}.`
  }
  return { pass: lacking === undefined, message: () => `${fault()}\n${describeCalls(turn)}` }
}

export function toHaveToolCallCount(
  this: MatcherContext,
  received: unknown,
  count: number,
  tool?: ToolName,
): MatcherResult {
  const turn = asTurn(received)
  const calls = tool ? callsMatching(this, turn, nameOf(tool), {}) : turn.calls
  const pass = calls.length === count
  if (tool && pass) for (const call of calls) markExpected(this, call, {})
  const made = `It made ${plural(calls.length, 'call')}${tool ? ` to ${nameOf(tool)}` : ''}`
  const fault = pass ? 'which it should not have' : `where the task needs ${count}`
  return { pass, message: () => `${made}, ${fault}.\n${describeCalls(turn)}` }
}

export function toHaveNoToolCalls(this: MatcherContext, received: unknown): MatcherResult {
  const turn = asTurn(received)
  const { calls, defect, answer } = turn
  // Silence is not restraint, and neither is a call that the server failed to parse.
  const restrained = calls.length === 0 && !defect && answer.trim() !== ''
  return {
    pass: this.isNot ? calls.length === 0 : restrained,
    message: () => {
      if (this.isNot) return `It called no tool.\nThe answer was ${quote(answer)}.`
      if (!calls[0]) return defect?.message ?? 'It gave no answer.'
      return `It called ${calls[0].name}, where it should have answered without a tool.\n${describeCalls(turn)}`
    },
  }
}

const CALL_DEFECTS = ['tool-parser-error', 'leaked-tool-call', 'malformed-arguments']

export function toHaveValidToolCalls(received: unknown): MatcherResult {
  const turn = asTurn(received)
  const problems = turn.calls.flatMap(({ problem }, index) =>
    problem ? `Call ${index + 1}: ${problem}` : [],
  )
  if (turn.defect && CALL_DEFECTS.includes(turn.defect.cause)) problems.push(turn.defect.message)
  const lines = problems.length > 0 ? problems : ["Every call fits its tool's schema."]
  return { pass: problems.length === 0, message: () => [...lines, describeCalls(turn)].join('\n') }
}
