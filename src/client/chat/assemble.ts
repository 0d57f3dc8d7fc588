import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'
import { createDraft, textOfParts } from '../draft.ts'
import type { Reply } from '../types.ts'
import type { Assembler } from '../wire-format.ts'
import { createCallAssembler } from './assemble-calls.ts'
import { readLogprobs } from './logprobs.ts'

export const REASONING_FIELDS = ['reasoning', 'reasoning_content']

/** Reads a reply that came in one piece, where each entry of `tool_calls` is a whole call. */
export function decodeChatReply(body: unknown): Reply | undefined {
  if (!isRecord(valueAt(body, 'choices', 0, 'message'))) return undefined
  const assembler = createChatAssembler('message')
  assembler.push(body)
  return assembler.reply()
}

export function createChatAssembler(carrier: 'delta' | 'message' = 'delta'): Assembler {
  const draft = createDraft()
  const calls = createCallAssembler(draft)

  function readOutput(delta: unknown, pushCall: (entry: unknown) => boolean): boolean {
    const text = textOfParts(valueAt(delta, 'content')) || (textAt(delta, 'refusal') ?? '')
    draft.content += text

    // Some servers send the same text under both names, so only one is kept.
    const fields = REASONING_FIELDS.filter((name) => textAt(delta, name))
    if (fields[0]) draft.think(textAt(delta, fields[0]), ...fields)

    const grew = listAt(delta, 'tool_calls').map(pushCall)
    return text !== '' || fields.length > 0 || grew.includes(true)
  }

  function readFigures(event: unknown): void {
    const { usage } = draft
    // Usage can come on every chunk as a running total, so the last value counts. No prompt is
    // empty: a proxy writes zero where it does not know.
    usage.promptTokens = numberAt(event, 'usage', 'prompt_tokens') || usage.promptTokens
    usage.completionTokens = numberAt(event, 'usage', 'completion_tokens') ?? usage.completionTokens
    usage.cachedTokens =
      numberAt(event, 'usage', 'prompt_tokens_details', 'cached_tokens') ??
      numberAt(event, 'timings', 'cache_n') ??
      usage.cachedTokens
    draft.model = textAt(event, 'model') ?? draft.model
    draft.fingerprint = textAt(event, 'system_fingerprint') ?? draft.fingerprint
    const timings = valueAt(event, 'timings') ?? valueAt(event, 'metrics')
    if (isRecord(timings)) draft.serverTimings = timings
  }

  return {
    push(event) {
      readFigures(event)
      const choice = valueAt(event, 'choices', 0)
      for (const token of readLogprobs(choice)) {
        draft.logprobs ??= []
        draft.logprobs.push(token)
      }
      draft.finishReason = textAt(choice, 'finish_reason') ?? draft.finishReason
      if (carrier === 'message') return readOutput(valueAt(choice, 'message'), calls.pushWhole)
      if (readOutput(valueAt(choice, 'delta'), calls.push)) return true
      // After deltas, a `message` only repeats them.
      if (draft.content || draft.reasoning || draft.calls.length > 0) return false
      const whole = readOutput(valueAt(choice, 'message'), calls.pushWhole)
      if (whole) draft.note('whole-message', 'a stream held a whole message in place of deltas')
      return whole
    },
    note: draft.note,
    reply: draft.snapshot,
  }
}
