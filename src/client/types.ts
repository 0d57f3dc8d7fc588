// One conversation format for every API. A wire format translates to it and from it.

export type ContentPart = { type: 'text'; text: string } | { type: 'image'; url: string }

/** A tool call exactly as it came. `arguments` is the server's text, valid JSON or not. */
export interface RawCall {
  id: string
  name: string
  arguments: string
  /** Its other fields on Chat Completions, such as Gemini's signature. They go back unchanged. */
  extra?: Record<string, unknown>
}

export interface Reasoning {
  text: string
  /** The names it came by, which are the names it goes back under. */
  fields: string[]
  /** An opaque token that some APIs want back beside the text. */
  signature?: string
  /** What the server sent, when thinking or the white space after it was taken off the content. */
  sent?: { content: string; reasoning?: Reasoning }
}

export interface AssistantMessage {
  role: 'assistant'
  content: string
  reasoning?: Reasoning
  calls?: RawCall[]
  extra?: Reply['extra']
}

export type Message = (
  | { role: 'system'; content: string }
  | { role: 'user'; content: string | ContentPart[] }
  | AssistantMessage
  | { role: 'tool'; callId: string; content: string; images?: string[] }
) & {
  /** Generated from the seed to take up room, and so left out of transcripts. It is one stretch of a prompt. */
  filler?: true
}

export interface ToolSpec {
  name: string
  description: string
  /** JSON Schema. */
  parameters: Record<string, unknown>
}

export type ToolChoice = 'auto' | 'none' | 'required' | { name: string }

export type Api = 'chat' | 'messages' | 'responses'

/** What a suite asks. The client adds the model, the sampling settings and the cache mode. */
export interface ChatRequest {
  messages: readonly Message[]
  tools?: readonly ToolSpec[]
  toolChoice?: ToolChoice
  responseFormat?: { name: string; schema: Record<string, unknown> }
  /** The output budget. By default the target's. */
  maxTokens?: number
  /**
   * For a probe of the wire. `brief` caps thinking where the engine can, and else turns it off.
   * By default the user's own. An exchange's request holds the one that the server was sent.
   */
  thinking?: 'brief' | 'off'
  /**
   * The most that a right answer needs. It lowers the budget while `thinking` is held back, so that
   * a reply that has gone wrong ends early. A budget that the user set stands.
   */
  answerTokens?: number
  /** By default the target's. */
  stream?: boolean
  /** By default the target's. */
  api?: Api
  /** Asks Chat Completions for each token's log probability, and for this many alternatives. */
  logprobs?: number
  /** Fields for this request's body alone. `null` removes a field. */
  extraBody?: Record<string, unknown>
  /** A ready-made body to send in place of ours. `requestOfBody` sets it. */
  body?: Record<string, unknown>
  /** What that client adds to the route, such as `beta=true`, and to the headers. */
  query?: string
  headers?: Record<string, string>
}

/** A request with nothing left to decide. Once sent, `maxTokens` is infinite if it named none. */
export interface WireRequest extends ChatRequest {
  model: string
  maxTokens: number
  stream: boolean
  sampling: { seed?: number; temperature?: number; topP?: number; topK?: number; minP?: number }
}

/** Token counts as the server gave them. `null` is unknown, which is not zero. */
export interface Usage {
  /** The whole prompt, cached part included. */
  promptTokens: number | null
  completionTokens: number | null
  cachedTokens: number | null
}

/** A departure from the wire contract that still leaves the reply readable. */
export interface Deviation {
  /** A stable name for this sort of departure, such as `shared-index`. */
  kind: string
  message: string
}

/** `logprob` is as it came: `null` where there was no number, and NaN or infinite where it was. */
export interface TokenOdds {
  token: string
  logprob: number | null
  bytes?: number[]
}

export interface TokenLogprobs extends TokenOdds {
  top: TokenOdds[]
}

/** A reply, assembled but never mended. `content` holds no thinking: see `asSent`. */
export interface Reply {
  content: string
  reasoning?: Reasoning
  calls: RawCall[]
  /** Signatures and the like on the message itself, which its server wants back. */
  extra?: Record<string, unknown>
  /** In Chat Completions terms: `stop`, `length`, `tool_calls`, or whatever else came. */
  finishReason: string | null
  usage: Usage
  deviations: Deviation[]
  /** The server's message, when its own tool parser gave up on the model's output. */
  parserError?: string
  /** Set when the output degenerated and the request was stopped early. */
  degeneration?: string
  /** The model and the `system_fingerprint` that the reply named. */
  model?: string
  fingerprint?: string
  /** Absent when the server sent none. Transcripts leave them out. */
  logprobs?: TokenLogprobs[]
  /** Per-request figures that the server adds, such as llama.cpp's `timings`. */
  serverTimings?: Record<string, unknown>
}

/** Times from `performance.now()`. */
export interface Timing {
  startedAt: number
  /** When each event that carried output arrived. Empty for a reply that was not streamed. */
  outputAt: number[]
  endedAt: number
  /** The most other requests of ours that were in flight at once beside it. */
  company: number
}

/** One request and what came of it. */
export interface Exchange {
  request: WireRequest
  reply: Reply
  timing: Timing
  /** What the reply shows about how the server is set up. The same fault gives the same text. */
  warnings?: string[]
}
