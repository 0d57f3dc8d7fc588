import type { Reply, WireRequest } from './types.ts'

/** Builds one reply from the events of a stream. */
export interface Assembler {
  /** Takes one event's JSON and tells whether it carried output. */
  push(event: unknown): boolean
  /** Records a departure that shows outside the events' JSON. */
  note(kind: string, message: string): void
  /** The reply so far. */
  reply(): Reply
}

/** How one API writes a conversation. All of it is pure. */
export interface WireFormat {
  /** Relative to the API's base. */
  path: string
  /** The body fields that may hold the output budget. Ours goes in the first. */
  budgetFields: readonly [string, ...string[]]
  /** The types of event that close a stream, besides `[DONE]`. */
  lastEvents?: readonly string[]
  /** Its own clients skip an event whose `event:` line does not name its type. */
  namesEvents?: true
  headers?(apiKey: string | undefined): Record<string, string>
  encode(request: WireRequest): Record<string, unknown>
  createAssembler(): Assembler
  /** Reads a reply that was not streamed. `undefined` when the body is not one. */
  decode(body: unknown): Reply | undefined
}
