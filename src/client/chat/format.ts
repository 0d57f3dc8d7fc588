import type { WireFormat } from '../wire-format.ts'
import { createChatAssembler, decodeChatReply } from './assemble.ts'
import { encodeChatRequest } from './encode.ts'

export const chatFormat: WireFormat = {
  path: '/chat/completions',
  budgetFields: ['max_tokens', 'max_completion_tokens'],
  encode: encodeChatRequest,
  createAssembler: createChatAssembler,
  decode: decodeChatReply,
}
