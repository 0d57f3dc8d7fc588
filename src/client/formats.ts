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
