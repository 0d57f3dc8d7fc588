import type { Api, RawCall, TokenLogprobs, WireRequest } from '../client/types.ts'

/** A reply that the simulator has decided on, before an API gives it its shape. */
export interface Answer {
  id: string
  content: string
  reasoning: string
  calls: RawCall[]
  finishReason: string
  promptTokens: number
  completionTokens: number
  cachedTokens: number
  /** With every alternative, in no order. Set when the request asked for them. */
  logprobs?: TokenLogprobs[]
}

export interface StreamEvent {
  event?: string
  /** A string goes out as it is, and anything else as JSON. */
  data: unknown
}

/** How the server writes a reply on one API. */
export interface Surface {
  api: Api
  events(answer: Answer, request: WireRequest): StreamEvent[]
  body(answer: Answer, request: WireRequest): unknown
}

/** Cuts text into the pieces that a stream carries. */
export function piecesOf(text: string): string[] {
  return text.match(/[\s\S]{1,12}/gu) ?? []
}

/** An event of an API that repeats its name as `type`. */
export function typedEvent(type: string, fields: object = {}): StreamEvent {
  return { event: type, data: { type, ...fields } }
}
