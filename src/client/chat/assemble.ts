import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'
import type { Reasoning, Reply, Usage } from '../types.ts'
import type { Assembler } from '../wire-format.ts'
import { createCallAssembler } from './assemble-calls.ts'

export const REASONING_FIELDS = ['reasoning', 'reasoning_content']

/** Reads a reply that came in one piece, where each entry of `tool_calls` is a whole call. */
export function decodeChatReply(body: unknown): Reply | undefined {
  if (!isRecord(valueAt(body, 'choices', 0, 'message'))) return undefined
  const assembler = createChatAssembler('message')
  assembler.push(body)
  return assembler.reply()
}

export function createChatAssembler(carrier: 'delta' | 'message' = 'delta'): Assembler {
  const deviations = new Map<string, string>()
  const calls = createCallAssembler((kind, message) => deviations.set(kind, message))
  const usage: Usage = { promptTokens: null, completionTokens: null, cachedTokens: null }
  const extras: Pick<Reply, 'fingerprint' | 'serverTimings'> = {}
  let content = ''
  let reasoning: Reasoning | undefined
  let finishReason: string | null = null

  function readDelta(delta: unknown): boolean {
    const text = readContent(valueAt(delta, 'content'))
    content += text

    // Some servers send the same text under both names, so only one is kept.
    const fields = REASONING_FIELDS.filter((name) => textAt(delta, name))
    if (fields[0]) {
      reasoning = {
        text: (reasoning?.text ?? '') + textAt(delta, fields[0]),
        fields: [...new Set([...(reasoning?.fields ?? []), ...fields])],
      }
    }

    const entries = listAt(delta, 'tool_calls')
    entries.forEach(carrier === 'delta' ? calls.push : calls.pushWhole)
    return text !== '' || fields.length > 0 || entries.length > 0
  }

  function readFigures(event: unknown): void {
    // Usage can come on every chunk as a running total, so the last value counts.
    usage.promptTokens = numberAt(event, 'usage', 'prompt_tokens') ?? usage.promptTokens
    usage.completionTokens = numberAt(event, 'usage', 'completion_tokens') ?? usage.completionTokens
    usage.cachedTokens =
      numberAt(event, 'usage', 'prompt_tokens_details', 'cached_tokens') ??
      numberAt(event, 'timings', 'cache_n') ??
      usage.cachedTokens
    extras.fingerprint = textAt(event, 'system_fingerprint') ?? extras.fingerprint
    const timings = valueAt(event, 'timings') ?? valueAt(event, 'metrics')
    if (isRecord(timings)) extras.serverTimings = timings
  }

  return {
    push(event) {
      readFigures(event)
      const choice = valueAt(event, 'choices', 0)
      finishReason = textAt(choice, 'finish_reason') ?? finishReason
      return readDelta(valueAt(choice, carrier))
    },
    finished: () => finishReason !== null,
    reply: () => ({
      content,
      reasoning,
      calls: calls.calls(),
      finishReason,
      usage: { ...usage },
      deviations: [...deviations].map(([kind, message]) => ({ kind, message })),
      ...extras,
    }),
  }
}

function readContent(content: unknown): string {
  if (typeof content === 'string') return content
  return listAt(content)
    .map((part) => textAt(part, 'text') ?? '')
    .join('')
}
