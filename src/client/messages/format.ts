import type { WireFormat } from '../wire-format.ts'
import { createMessagesAssembler, decodeMessagesReply } from './assemble.ts'
import { encodeMessagesRequest } from './encode.ts'

export const messagesFormat: WireFormat = {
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
}
