import { WIRE_FORMATS } from '../../client/formats.ts'
import type { Api, ChatRequest } from '../../client/types.ts'
import { keepFields } from '../../json-as-written.ts'
import type { Body } from '../routes.ts'

/** A body for a log that kept none. Its budget and its sampling are left to the replay. */
export function encodeBody(api: Api, request: ChatRequest): Body {
  const format = WIRE_FORMATS[api]
  const body = format.encode({ ...request, model: '', maxTokens: 0, stream: true, sampling: {} })
  return keepFields(body, (key, value) => value !== undefined && key !== format.budgetFields[0])
}
