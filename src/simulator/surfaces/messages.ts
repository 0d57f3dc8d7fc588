import type { WireRequest } from '../../client/types.ts'
import { tryParseJson } from '../../json.ts'
import { type Answer, piecesOf, type Surface, typedEvent } from '../surface.ts'

const STOP_REASONS: Record<string, string> = {
  stop: 'end_turn',
  length: 'max_tokens',
  tool_calls: 'tool_use',
}

/** A content block: whole, as it opens in a stream, and the deltas that fill it. */
interface ContentBlock {
  whole: object
  opening: object
  deltas: object[]
}

export const messagesSurface: Surface = {
  api: 'messages',

  body: (answer, request) => ({
    ...envelope(answer, request),
    ...endingOf(answer),
    content: blocksOf(answer).map(({ whole }) => whole),
  }),

  events: (answer, request) => [
    typedEvent('message_start', { message: envelope({ ...answer, completionTokens: 0 }, request) }),
    ...blocksOf(answer).flatMap(({ opening, deltas }, index) => [
      typedEvent('content_block_start', { index, content_block: opening }),
      ...deltas.map((delta) => typedEvent('content_block_delta', { index, delta })),
      typedEvent('content_block_stop', { index }),
    ]),
    typedEvent('message_delta', {
      delta: endingOf(answer),
      usage: { output_tokens: answer.completionTokens },
    }),
    typedEvent('message_stop'),
  ],
}

function blocksOf({ id, reasoning, content, calls, finishReason }: Answer): ContentBlock[] {
  const signature = `sig_${id}`
  const thinking: ContentBlock = {
    whole: { type: 'thinking', thinking: reasoning, signature },
    opening: { type: 'thinking', thinking: '', signature: '' },
    deltas: [
      ...piecesOf(reasoning).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
      { type: 'signature_delta', signature },
    ],
  }
  const text: ContentBlock = {
    whole: { type: 'text', text: content },
    opening: { type: 'text', text: '' },
    deltas: piecesOf(content).map((piece) => ({ type: 'text_delta', text: piece })),
  }
  const uses = calls.map(({ arguments: args, ...call }): ContentBlock => {
    const opening = { type: 'tool_use', ...call, input: {} }
    // Half a call has no shape as an object, and a fault's broken text must stay broken.
    const input = tryParseJson(args || '{}') ?? (finishReason === 'length' ? {} : args)
    const deltas = piecesOf(args).map((json) => ({ type: 'input_json_delta', partial_json: json }))
    return { whole: { ...opening, input }, opening, deltas }
  })
  return [...(reasoning ? [thinking] : []), ...(content ? [text] : []), ...uses]
}

function envelope(answer: Answer, { model }: WireRequest): object {
  return {
    id: `msg_${answer.id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: {
      input_tokens: answer.promptTokens - answer.cachedTokens,
      cache_read_input_tokens: answer.cachedTokens,
      output_tokens: answer.completionTokens,
    },
  }
}

function endingOf({ finishReason }: Answer): object {
  return { stop_reason: STOP_REASONS[finishReason] ?? finishReason, stop_sequence: null }
}
