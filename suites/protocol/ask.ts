import { isDeepStrictEqual } from 'node:util'
import type { Defect } from '../../src/causes.ts'
import { findDefect, parseArguments } from '../../src/client/defects.ts'
import type { ChatRequest, Exchange, RawCall, Reply } from '../../src/client/types.ts'
import { checkArguments, type Tool } from '../../src/scenario/tool.ts'
import { quote, shorten } from '../../src/text/format.ts'
import { type Send, wrong } from './probe.ts'

export type Call = Omit<RawCall, 'id'>

export function callOf({ name }: Tool, args: object): Call {
  return { name, arguments: JSON.stringify(args) }
}

/** Sends one question and finds the reply's gravest defect. `rest.messages` replaces the question. */
export async function ask(
  send: Send,
  prompt: string,
  tools: readonly Tool[] = [],
  rest: Partial<ChatRequest> = {},
): Promise<Exchange & { defect?: Defect }> {
  const exchange = await send({
    messages: [{ role: 'user', content: prompt }],
    tools: tools.map((tool) => tool.spec()),
    ...rest,
  })
  const defect = findDefect(exchange, (name, args) => {
    const tool = tools.find((candidate) => candidate.name === name)
    return tool && checkArguments(tool, args)
  })
  return { ...exchange, defect }
}

/** Holds a reply to exactly these calls, in any order. Nothing is trimmed or rounded. */
export function expectCalls(reply: Reply, expected: readonly Call[]): Defect | undefined {
  const same = (one: Call, other: Call): boolean =>
    one.name === other.name && isDeepStrictEqual(argumentsOf(one), argumentsOf(other))
  const { calls } = reply
  const complete = expected.every((due) => calls.some((call) => same(call, due)))
  if (complete && calls.length === expected.length) return undefined

  const [call, due] = [calls[0], expected[0]]
  if (call && call.name === due?.name && calls.length === 1 && expected.length === 1) {
    return wrong(describeDifference(argumentsOf(due), argumentsOf(call)))
  }
  return wrong(`expected ${describeCalls(expected)}, but got ${describeReply(reply)}`)
}

export function describeReply({
  calls,
  content,
}: Pick<Reply, 'content'> & { calls: Call[] }): string {
  return calls.length > 0 ? describeCalls(calls) : `the text ${quote(content)}`
}

function describeCalls(calls: readonly Call[]): string {
  const shown = calls.map((call) => `${call.name}(${call.arguments})`).join(', ')
  return shorten(calls.length > 2 ? `${calls.length} calls: ${shown}` : shown, 240)
}

function argumentsOf(call: Call): Record<string, unknown> {
  return parseArguments({ id: '', ...call }) ?? {}
}

/** Shows the first argument that differs, from just before the place where it does. */
function describeDifference(due: Record<string, unknown>, got: Record<string, unknown>): string {
  const names = Object.keys({ ...due, ...got })
  const name = names.find((key) => !isDeepStrictEqual(due[key], got[key])) ?? ''
  const [one = 'absent', other = 'absent'] = [due, got].map((args) => JSON.stringify(args[name]))
  let at = 0
  while (at < one.length && one[at] === other[at]) at++
  const from = at > 60 ? at - 20 : 0
  const near = (text: string): string =>
    `${from > 0 ? '…' : ''}${text.slice(from, from + 100)}${text.length > from + 100 ? '…' : ''}`
  return `${name} should be ${near(one)}, but is ${near(other)}`.toWellFormed()
}
