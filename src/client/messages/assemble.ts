import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'
import { quote } from '../../text/format.ts'
import { createDraft, type ReplyDraft } from '../draft.ts'
import type { RawCall, Reply } from '../types.ts'
import type { Assembler } from '../wire-format.ts'

const FINISH_REASONS = new Map([
  ['end_turn', 'stop'],
  ['stop_sequence', 'stop'],
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['tool_use', 'tool_calls'],
])

/** The types of block that each type of delta belongs in. A server may call tools of its own. */
const BLOCK_OF_DELTA = new Map([
  ['text_delta', /^text$/],
  ['thinking_delta', /^thinking$/],
  ['signature_delta', /^thinking$/],
  ['input_json_delta', /(^|_)tool_use$/],
])

interface OpenBlock {
  type: string | null
  call?: RawCall
  stopped?: true
}

export function decodeMessagesReply(body: unknown): Reply | undefined {
  const hasContent = Array.isArray(valueAt(body, 'content'))
  if (!hasContent && textAt(body, 'type') !== 'message') return undefined
  const draft = createDraft()
  if (!hasContent) draft.note('missing-field', 'the message has no list of content')
  readEnvelope(body, draft)
  for (const block of listAt(body, 'content')) {
    const { call } = openBlock(block, draft)
    if (!call) continue
    if (valueAt(block, 'input') == null)
      draft.note('missing-input', 'a tool_use block has no input')
    call.arguments ||= '{}'
  }
  readStopReason(body, draft)
  readUsage(valueAt(body, 'usage'), draft)
  return draft.snapshot()
}

export function createMessagesAssembler(): Assembler {
  const draft = createDraft()
  const blocks = new Map<number | null, OpenBlock>()
  const seen = new Set<string | null>()

  function startBlock(event: unknown): boolean {
    const index = numberAt(event, 'index')
    if (index === null) draft.note('block-index', 'a content block came with no index')
    else if (blocks.has(index))
      draft.note('shared-index', `two content blocks came on index ${index}`)
    else if (index !== blocks.size) {
      draft.note(
        'block-index',
        `a content block came on index ${index} where ${blocks.size} was due`,
      )
    }
    const block = openBlock(valueAt(event, 'content_block'), draft)
    blocks.set(index, block)
    return block.call !== undefined
  }

  function extendBlock(event: unknown): boolean {
    const block = blocks.get(numberAt(event, 'index'))
    const delta = valueAt(event, 'delta')
    const type = textAt(delta, 'type') ?? ''
    if (block?.stopped) draft.note('stray-event', 'a delta came after its content_block_stop')
    if (BLOCK_OF_DELTA.get(type)?.test(block?.type ?? '') === false) {
      const place = block ? `a block of type ${quote(block.type ?? '')}` : 'no open block'
      draft.note('block-mismatch', `a delta of type "${type}" came in ${place}`)
    }
    const fragment = block?.call && textAt(delta, 'partial_json')
    if (block?.call && fragment) block.call.arguments += fragment
    return readText(delta, draft) || Boolean(fragment)
  }

  return {
    push(event) {
      const type = textAt(event, 'type')
      if (type === 'message_start' && seen.has(type)) {
        draft.note('stray-event', 'the stream had a second message_start')
      }
      if (type?.startsWith('message_')) seen.add(type)
      if (type === 'content_block_start') return startBlock(event)
      if (type === 'content_block_delta') return extendBlock(event)
      if (type === 'content_block_stop') {
        const block = blocks.get(numberAt(event, 'index'))
        if (block) block.stopped = true
        else draft.note('stray-event', 'a content_block_stop came for no open block')
      } else if (type === 'message_start') {
        readEnvelope(valueAt(event, 'message'), draft)
        readUsage(valueAt(event, 'message', 'usage'), draft)
      } else if (type === 'message_delta') {
        readStopReason(valueAt(event, 'delta'), draft)
        readUsage(valueAt(event, 'usage'), draft)
      }
      return false
    },
    note: draft.note,
    reply() {
      if (draft.finishReason !== null && [...blocks.values()].some(({ stopped }) => !stopped)) {
        draft.note('unclosed-block', 'a content block had no content_block_stop')
      }
      const reply = draft.snapshot()
      const absent = ['message_start', 'message_stop'].find((type) => !seen.has(type))
      if (absent && reply.finishReason !== null) {
        reply.deviations.push({ kind: 'missing-event', message: `the stream had no ${absent}` })
      }
      return reply
    },
  }
}

function readEnvelope(message: unknown, draft: ReplyDraft): void {
  draft.model = textAt(message, 'model') ?? undefined
  // Claude Code rejects a message without these, and retries for ever.
  const absent = ['id', 'type', 'role'].filter((field) => !textAt(message, field))
  if (absent.length > 0) draft.note('missing-field', `the message has no ${absent.join(' or ')}`)
}

function openBlock(block: unknown, draft: ReplyDraft): OpenBlock {
  const type = textAt(block, 'type')
  readText(block, draft)
  if (type !== 'tool_use') return { type }

  const call = draft.openCall(textAt(block, 'id'), textAt(block, 'name'))
  const input = valueAt(block, 'input') ?? {}
  if (typeof input === 'string') {
    draft.note('string-input', "a call's input came as a string, where clients expect an object")
    call.arguments = input
  } else if (!isRecord(input) || Object.keys(input).length > 0) {
    call.arguments = JSON.stringify(input)
  }
  return { type, call }
}

/** Blocks and their deltas name these fields alike. */
function readText(carrier: unknown, draft: ReplyDraft): boolean {
  const text = textAt(carrier, 'text')
  const thinking = textAt(carrier, 'thinking')
  const signature = textAt(carrier, 'signature')
  draft.content += text ?? ''
  draft.think(thinking, 'thinking')
  if (signature && draft.reasoning) draft.reasoning = { ...draft.reasoning, signature }
  return text !== null || thinking !== null
}

function readStopReason(carrier: unknown, draft: ReplyDraft): void {
  const reason = textAt(carrier, 'stop_reason')
  if (reason) draft.finishReason = FINISH_REASONS.get(reason) ?? reason
}

function readUsage(figures: unknown, { usage }: ReplyDraft): void {
  usage.completionTokens = numberAt(figures, 'output_tokens') ?? usage.completionTokens
  const fresh = numberAt(figures, 'input_tokens')
  const written = numberAt(figures, 'cache_creation_input_tokens')
  // The first event of a proxy, and the last of some servers, has zeros for what it does not know.
  const read = numberAt(figures, 'cache_read_input_tokens')
  if (!fresh && !written && !read) return
  usage.cachedTokens = read ?? usage.cachedTokens
  // On this API `input_tokens` leaves out what the cache gave or took.
  usage.promptTokens = (fresh ?? 0) + (written ?? 0) + (usage.cachedTokens ?? 0)
}
