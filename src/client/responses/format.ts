import type { WireFormat } from '../wire-format.ts'
import { createResponsesAssembler, decodeResponsesReply, LAST_EVENTS } from './assemble.ts'
import { encodeResponsesRequest } from './encode.ts'

export const responsesFormat: WireFormat = {
  path: '/responses',
  budgetFields: ['max_output_tokens'],
  lastEvents: LAST_EVENTS,
  encode: encodeResponsesRequest,
  createAssembler: createResponsesAssembler,
  decode: decodeResponsesReply,
}
