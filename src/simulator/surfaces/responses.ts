import { namespaceOf } from '../../client/request-of-body.ts'
import type { RawCall, WireRequest } from '../../client/types.ts'
import { type Answer, piecesOf, type Surface, typedEvent } from '../surface.ts'

type ResponseEvent = [type: string, fields: object]

/** An output item: whole, what is still empty when it opens, and the events that fill it. */
interface Item {
  whole: { id: string; [field: string]: unknown }
  empty: object
  steps: ResponseEvent[]
}

export const responsesSurface: Surface = {
  api: 'responses',
  body: responseOf,

  events(answer, request) {
    const response = responseOf(answer, request)
    const pending = { status: 'in_progress', output: [], usage: null, incomplete_details: null }
    const steps: ResponseEvent[] = [
      ['created', { response: { ...response, ...pending } }],
      ['in_progress', { response: { ...response, ...pending } }],
      ...itemsOf(answer, request).flatMap(stepsOf),
      [response.status, { response }],
    ]
    return steps.map(([type, fields], position) =>
      typedEvent(`response.${type}`, { sequence_number: position, ...fields }),
    )
  },
}

function stepsOf({ whole, empty, steps }: Item, index: number): ResponseEvent[] {
  const place = { output_index: index }
  return [
    ['output_item.added', { ...place, item: { ...whole, ...empty, status: 'in_progress' } }],
    ...steps.map(
      ([type, fields]): ResponseEvent => [type, { ...place, item_id: whole.id, ...fields }],
    ),
    ['output_item.done', { ...place, item: whole }],
  ]
}

function itemsOf({ id, reasoning, content, calls }: Answer, { extraBody }: WireRequest): Item[] {
  const thought = { id: `rs_${id}`, type: 'reasoning', summary: [] }
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', status: 'completed' }
  return [
    ...(reasoning ? [textItem(thought, { type: 'reasoning_text', text: reasoning })] : []),
    ...(content
      ? [textItem(message, { type: 'output_text', text: content, annotations: [] })]
      : []),
    ...calls.map((call, index) =>
      callItem(`fc_${id}_${index}`, call, namespaceOf(call.name, extraBody)),
    ),
  ]
}

function textItem(
  item: Item['whole'],
  part: { type: string; text: string; annotations?: [] },
): Item {
  const steps: ResponseEvent[] = [
    ['content_part.added', { part: { ...part, text: '' } }],
    ...piecesOf(part.text).map((delta): ResponseEvent => [`${part.type}.delta`, { delta }]),
    [`${part.type}.done`, { text: part.text }],
    ['content_part.done', { part }],
  ]
  return {
    whole: { ...item, content: [part] },
    empty: { content: [] },
    steps: steps.map(([type, fields]) => [type, { content_index: 0, ...fields }]),
  }
}

function callItem(id: string, { id: callId, ...call }: RawCall, namespace?: string): Item {
  return {
    whole: { id, type: 'function_call', status: 'completed', call_id: callId, namespace, ...call },
    empty: { arguments: '' },
    steps: [
      ...piecesOf(call.arguments).map(
        (delta): ResponseEvent => ['function_call_arguments.delta', { delta }],
      ),
      ['function_call_arguments.done', call],
    ],
  }
}

function responseOf(answer: Answer, request: WireRequest): { status: string } {
  const { promptTokens, completionTokens, cachedTokens } = answer
  const cut = answer.finishReason === 'length'
  const response = {
    id: `resp_${answer.id}`,
    object: 'response',
    model: request.model,
    error: null,
    created_at: Math.floor(Date.now() / 1000),
    status: cut ? 'incomplete' : 'completed',
    incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
    output: itemsOf(answer, request).map(({ whole }) => whole),
    usage: {
      input_tokens: promptTokens,
      input_tokens_details: { cached_tokens: cachedTokens },
      output_tokens: completionTokens,
      total_tokens: promptTokens + completionTokens,
    },
  }
  return response
}
