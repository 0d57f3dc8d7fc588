import { z } from 'zod'
import { describeReply } from '../../../src/client/describe-reply.ts'
import { asSent } from '../../../src/client/thinking.ts'
import type { RawCall, ToolChoice } from '../../../src/client/types.ts'
import { writeCall } from '../../../src/dictation/compare-calls.ts'
import { tryParseJson } from '../../../src/json.ts'
import type { ModelTurn } from '../../../src/run/suite.ts'
import { toJsonSchema } from '../../../src/scenario/tool.ts'
import { quote } from '../../../src/text/format.ts'
import { ask, callOf } from '../ask.ts'
import { type ProtocolProbe, violation } from '../probe.ts'
import { getPopulation, getWeather } from './tools.ts'

// Each prompt pulls against its constraint, or a willing model would hide a server that ignores it.
// Thinking is on, since a grammar has to wait for its end.

interface Choice extends Pick<ProtocolProbe, 'title' | 'prompt'> {
  toolChoice: ToolChoice
  unconstrained: ModelTurn
  holds(calls: RawCall[]): boolean
}

function choice(
  kind: 'none' | 'required' | 'named',
  { title, prompt, toolChoice, unconstrained, holds }: Choice,
): ProtocolProbe {
  const fault = `ignored-choice-${kind}` as const
  return {
    id: `choice-${kind}`,
    title,
    prompt,
    thinking: 'brief',
    replyTokens: 10,
    play: () => unconstrained,
    async run(send) {
      const { defect, reply } = await ask(send, prompt, [getWeather, getPopulation], { toolChoice })
      if (defect || holds(reply.calls)) return defect
      const asked = JSON.stringify(toolChoice)
      return violation(`tool_choice ${asked} was not enforced: got ${describeReply(reply)}`, fault)
    },
  }
}

const CAPITAL = z.strictObject({ capital: z.string(), coastal: z.boolean() })

export const CONSTRAINT_PROBES: ProtocolProbe[] = [
  choice('none', {
    title: 'makes no call under tool_choice "none"',
    prompt: 'What is the weather in Rome? If you cannot look it up, say so.',
    toolChoice: 'none',
    unconstrained: { calls: [writeCall(callOf(getWeather, { city: 'Rome' }))] },
    holds: (calls) => calls.length === 0,
  }),
  choice('required', {
    title: 'makes a call under tool_choice "required", even for a greeting',
    prompt: 'Hello from Vienna! How are you today?',
    toolChoice: 'required',
    unconstrained: { content: 'Hello! I am well, thank you.' },
    holds: (calls) => calls.length > 0,
  }),
  choice('named', {
    title: 'calls the tool that tool_choice names, though another fits better',
    prompt: 'What is the weather in Madrid?',
    toolChoice: { name: getPopulation.name },
    unconstrained: { calls: [writeCall(callOf(getWeather, { city: 'Madrid' }))] },
    holds: (calls) => calls.length > 0 && calls.every(({ name }) => name === getPopulation.name),
  }),
  {
    id: 'structured-output',
    title: 'holds an answer to a JSON Schema that the prompt does not mention',
    prompt: 'What is the capital of Portugal, and is it on the coast?',
    thinking: 'brief',
    replyTokens: 10,
    play: () => ({ content: 'Lisbon, and it is.' }),
    async run(send) {
      const responseFormat = { name: 'capital', schema: toJsonSchema(CAPITAL) }
      const { defect, reply } = await ask(send, this.prompt, [], { responseFormat })
      // A client parses all of the content, so thinking that is left in it breaks the format.
      const { content } = asSent(reply)
      // Prose shows that nothing held it back, even when it runs on to the end of the budget.
      const rambled = defect?.cause === 'truncated' && /^\s*[^\s{]/.test(content)
      if (defect && !rambled) return defect
      if (CAPITAL.safeParse(tryParseJson(content)).success) return undefined
      return violation(
        `the response format was not enforced: got ${quote(content)}`,
        'ignored-format',
      )
    },
  },
]
