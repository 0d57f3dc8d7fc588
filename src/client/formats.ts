import { createChatAssembler, decodeChatReply } from './chat/assemble.ts'
import { encodeChatRequest } from './chat/encode.ts'
import { createMessagesAssembler, decodeMessagesReply } from './messages/assemble.ts'
import { encodeMessagesRequest } from './messages/encode.ts'
import {
  createResponsesAssembler,
  decodeResponsesReply,
  LAST_EVENTS,
} from './responses/assemble.ts'
import { encodeResponsesRequest } from './responses/encode.ts'
import type { Api } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export const WIRE_FORMATS: Record<Api, WireFormat> = {
  chat: {
    path: '/chat/completions',
    budgetFields: ['max_tokens', 'max_completion_tokens'],
    encode: encodeChatRequest,
    createAssembler: createChatAssembler,
    decode: decodeChatReply,
  },
  messages: {
    path: '/messages',
    budgetFields: ['max_tokens'],
    lastEvents: ['message_stop'],
    namesEvents: true,
    // The bearer token goes as well, since that is the one that vLLM reads.
    headers: (apiKey) => ({
      'anthropic-version': '2023-06-01',
      ...(apiKey ? { 'x-api-key': apiKey } : {}),
    }),
    encode: encodeMessagesRequest,
    createAssembler: createMessagesAssembler,
    decode: decodeMessagesReply,
  },
  responses: {
    path: '/responses',
    budgetFields: ['max_output_tokens'],
    lastEvents: LAST_EVENTS,
    encode: encodeResponsesRequest,
    createAssembler: createResponsesAssembler,
    decode: decodeResponsesReply,
  },
}

export const APIS = Object.keys(WIRE_FORMATS) as Api[]

/** Sets a body's output budget, under each name that it has for that. */
export function withBudget(
  body: Record<string, unknown>,
  api: Api,
  tokens: number,
): Record<string, unknown> {
  const { budgetFields } = WIRE_FORMATS[api]
  const named = budgetFields.filter((field) => body[field])
  const fields = named.length > 0 ? named : [budgetFields[0]]
  return { ...body, ...Object.fromEntries(fields.map((field) => [field, tokens])) }
}
