import type { Defect } from '../../src/causes.ts'
import { findDefect } from '../../src/client/defects.ts'
import type { ChatRequest, Exchange } from '../../src/client/types.ts'
import { compareCalls, measureDamage } from '../../src/dictation/compare-calls.ts'
import type { DueCall } from '../../src/dictation/sample.ts'
import { checkArguments, type Tool } from '../../src/scenario/tool.ts'
import { type ProbeSend, type SizedDefect, wrong } from './probe.ts'

export type Asked = Exchange & { defect?: Defect }

export const callOf = ({ name }: Tool, args: Record<string, unknown>): DueCall => ({ name, args })

/** Sends one question and finds the reply's gravest defect. `rest.messages` replaces the question. */
export async function ask(
  send: ProbeSend,
  prompt: string,
  tools: readonly Tool[] = [],
  rest: Partial<ChatRequest> = {},
): Promise<Asked> {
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

/** A defect of the reply, or else how its calls differ from these. */
export function expectCalls(
  { defect, reply }: Asked,
  due: readonly DueCall[],
): SizedDefect | undefined {
  const difference = compareCalls(due, reply)
  const found = defect ?? (difference && wrong(difference.detail))
  return found && { ...found, size: measureDamage(due, reply) || undefined }
}
