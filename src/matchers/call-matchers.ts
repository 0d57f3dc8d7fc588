import { plural, quote } from '../text/format.ts'
import { describeCalls } from './describe-calls.ts'
import { currentGrading } from './grading.ts'
import { asTurn, type MatcherContext, type MatcherResult, verdict } from './matcher.ts'
import type { ToolCall, Turn } from './trace.ts'

type Args = Record<string, unknown>

/** A tool, or its name. */
export type ToolName = string | { name: string }

/** A call to look for: a tool, or a tool with some of its arguments. */
export type CallPattern = ToolName | readonly [tool: ToolName, args: Args]

const nameOf = (tool: ToolName): string => (typeof tool === 'string' ? tool : tool.name)

/** Arguments that the pattern leaves out may be anything. Those it names must be equal. */
function wrongKeys(context: MatcherContext, call: ToolCall, args: Args): string[] {
  return Object.keys(args).filter((key) => !context.equals(call.args[key], args[key]))
}

function callsMatching(context: MatcherContext, turn: Turn, name: string, args: Args): ToolCall[] {
  return turn.calls.filter((call) => call.name === name && !wrongKeys(context, call, args).length)
}

function show({ utils }: MatcherContext, value: unknown): string {
  return value === undefined ? '(absent)' : utils.stringify(value, 10, { min: true })
}

function showPattern(context: MatcherContext, name: string, args: Args): string {
  return Object.keys(args).length > 0 ? `${name} with ${show(context, args)}` : name
}

function diffAgainstClosest(context: MatcherContext, turn: Turn, name: string, args: Args): string {
  const distance = (call: ToolCall): number => wrongKeys(context, call, args).length
  const [closest] = turn.calls
    .filter((call) => call.name === name)
    .sort((a, b) => distance(a) - distance(b))
  if (!closest || distance(closest) === 0) return ''
  const lines = wrongKeys(context, closest, args).flatMap((key) => [
    `  - ${key}: ${show(context, args[key])}`,
    `  + ${key}: ${show(context, closest.args[key])}`,
  ])
  const title = `Closest is call ${turn.calls.indexOf(closest) + 1} (- expected, + received):`
  return ['', title, ...lines].join('\n')
}

function markExpected({ isNot }: MatcherContext, calls: (ToolCall | undefined)[]): void {
  for (const call of calls) {
    if (call && !isNot) currentGrading.getStore()?.expected.add(call)
  }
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
  markExpected(this, [match])
  return verdict(
    this,
    match !== undefined,
    `a call to ${showPattern(this, name, args)}`,
    () => describeCalls(turn) + diffAgainstClosest(this, turn, name, args),
  )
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
    found.push(match)
  }
  markExpected(this, found)
  const lacking = wanted[found.length]
  return verdict(
    this,
    lacking === undefined,
    `${wanted.map((pattern) => showPattern(this, ...pattern)).join(', then ')}, each after the result of the last`,
    () => describeCalls(turn) + (lacking ? diffAgainstClosest(this, turn, ...lacking) : ''),
  )
}

export function toHaveToolCallCount(
  this: MatcherContext,
  received: unknown,
  count: number,
  tool?: ToolName,
): MatcherResult {
  const turn = asTurn(received)
  const calls = tool ? callsMatching(this, turn, nameOf(tool), {}) : turn.calls
  if (tool && calls.length === count) markExpected(this, calls)
  const expectation = `${plural(count, 'call')}${tool ? ` to ${nameOf(tool)}` : ''}`
  return verdict(
    this,
    calls.length === count,
    `${expectation}, and there were ${calls.length}`,
    () => describeCalls(turn),
  )
}

export function toHaveNoToolCalls(this: MatcherContext, received: unknown): MatcherResult {
  const turn = asTurn(received)
  // Silence is not restraint, and neither is a call that the server failed to parse.
  const restrained = turn.calls.length === 0 && !turn.defect && turn.answer.trim() !== ''
  return verdict(
    this,
    this.isNot ? turn.calls.length === 0 : restrained,
    'an answer with no tool call',
    () =>
      turn.calls.length > 0
        ? describeCalls(turn)
        : (turn.defect?.message ?? `The answer was ${quote(turn.answer)}.`),
  )
}

const CALL_DEFECTS = ['tool-parser-error', 'leaked-tool-call', 'malformed-arguments']

export function toHaveValidToolCalls(this: MatcherContext, received: unknown): MatcherResult {
  const turn = asTurn(received)
  const problems = turn.calls.flatMap(({ problem }, index) =>
    problem ? `Call ${index + 1}: ${problem}` : [],
  )
  if (turn.defect && CALL_DEFECTS.includes(turn.defect.cause)) problems.push(turn.defect.message)
  return verdict(this, problems.length === 0, "every call to fit its tool's schema", () =>
    [...problems, describeCalls(turn)].join('\n'),
  )
}
