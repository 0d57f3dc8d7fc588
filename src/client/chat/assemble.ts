import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'
import { createDraft, noteBlankArguments, textOfParts } from '../draft.ts'
import type { Reply } from '../types.ts'
import type { Assembler } from '../wire-format.ts'
import { createCallAssembler } from './assemble-calls.ts'
import { addExtraFields } from './extra-fields.ts'
import { readLogprobs } from './logprobs.ts'

export const REASONING_FIELDS = ['reasoning', 'reasoning_content']
/** Mistral's way: a `thinking` part in a list of content. */
export const THINKING_PART = 'thinking'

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
    const thought = listAt(delta, 'content')
      .map((part) => textOfParts(valueAt(part, THINKING_PART)))
      .join('')
    draft.think(thought, THINKING_PART)
    noteUnreadFields(delta)
    const extra = addExtraFields(draft.extra, delta, carrier === 'delta')
    if (extra) draft.extra = extra

    // Some servers send the same text under both names, so only one is kept.
    const fields = REASONING_FIELDS.filter((name) => textAt(delta, name))
    if (fields[0]) draft.think(textAt(delta, fields[0]), ...fields)
    if (new Set(fields.map((name) => textAt(delta, name))).size > 1) {
      draft.note('reasoning-mismatch', 'reasoning and reasoning_content came with different text')
    }

    const grew = listAt(delta, 'tool_calls').map(pushCall)
    return text !== '' || thought !== '' || fields.length > 0 || grew.includes(true)
  }

  function noteUnreadFields(delta: unknown): void {
    const [content, entries] = [valueAt(delta, 'content') ?? '', valueAt(delta, 'tool_calls') ?? []]
    if (typeof content !== 'string' && !Array.isArray(content)) {
      draft.note('wrong-type', 'content came as neither text nor a list of parts')
    }
    if (!Array.isArray(entries)) draft.note('wrong-type', 'tool_calls is not a list')
  }

  function readChunk(choice: unknown): boolean {
    if (numberAt(choice, 'index')) {
      draft.note('choice-index', 'a chunk came for a choice other than the first')
    }
    if (readOutput(valueAt(choice, 'delta'), calls.push)) return true
    const message = valueAt(choice, 'message')
    if (draft.content || draft.reasoning || draft.calls.length > 0) {
      // After deltas, a `message` should only repeat them.
      const text = textOfParts(valueAt(message, 'content'))
      if (
        (text && text !== draft.content) ||
        listAt(message, 'tool_calls').length > draft.calls.length
      ) {
        draft.note('final-mismatch', 'a stream held a whole message that its deltas do not match')
      }
      return false
    }
    const whole = readOutput(message, calls.pushWhole)
    if (whole) draft.note('whole-message', 'a stream held a whole message in place of deltas')
    return whole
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
      const ended = draft.finishReason
      draft.finishReason = textAt(choice, 'finish_reason') ?? ended
      if (carrier === 'message') return readOutput(valueAt(choice, 'message'), calls.pushWhole)
      const carriedOutput = readChunk(choice)
      if (ended && (carriedOutput || ended !== draft.finishReason)) {
        const what = carriedOutput ? 'more output' : 'another finish reason'
        draft.note('after-finish', `${what} came after the finish reason, where clients may stop`)
      }
      return carriedOutput
    },
    note: draft.note,
    reply() {
      noteBlankArguments(draft)
      return draft.snapshot()
    },
  }
}
