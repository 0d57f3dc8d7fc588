import { chatFormat } from './chat/format.ts'
import { messagesFormat } from './messages/format.ts'
import { responsesFormat } from './responses/format.ts'
import type { Api } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export const WIRE_FORMATS: Record<Api, WireFormat> = {
  chat: chatFormat,
  messages: messagesFormat,
  responses: responsesFormat,
}

export const APIS = Object.keys(WIRE_FORMATS) as Api[]
