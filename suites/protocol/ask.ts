import { isDeepStrictEqual } from 'node:util'
import type { Defect } from '../../src/causes.ts'
import { findDefect, parseArguments } from '../../src/client/defects.ts'
import {
  type Call,
  describeCalls,
  describeDifference,
  describeReply,
} from '../../src/client/describe-reply.ts'
import type { ChatRequest, Exchange, Reply } from '../../src/client/types.ts'
import { checkArguments, type Tool } from '../../src/scenario/tool.ts'
import { type Send, wrong } from './probe.ts'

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
    const [one, other] = [argumentsOf(due), argumentsOf(call)]
    const names = Object.keys({ ...one, ...other })
    const name = names.find((key) => !isDeepStrictEqual(one[key], other[key])) ?? ''
    return wrong(describeDifference(name, one[name], other[name]))
  }
  return wrong(`expected ${describeCalls(expected)}, but got ${describeReply(reply)}`)
}

function argumentsOf(call: Call): Record<string, unknown> {
  return parseArguments({ id: '', ...call }) ?? {}
}
