import type { IncomingMessage, ServerResponse } from 'node:http'
import type { WireRequest } from '../client/types.ts'
import type { Random } from '../random.ts'
import type { ModelTurn } from '../run/suite.ts'
import type { Tokenizer } from './prompt.ts'
import type { Answer, StreamEvent } from './surface.ts'

/** One completion request on its way through the simulator. Hooks may change its fields. */
export interface Job {
  request: WireRequest
  response: ServerResponse
  /** Counts completion requests from 1. */
  serial: number
  /** How many other completion requests are open right now. */
  others(): number
  /** These two are known from the `turn` hook on. */
  promptTokens: number
  cachedTokens: number
  /** Known from the `answer` hook on. */
  completionTokens: number
  /** A fault's `answer` hook leaves its counts here for the metrics page. */
  drafted?: Drafted
  /** How long the metrics page still counts it as running, if its client leaves. */
  lingersMs?: number
}

/** What a speculating fault drafted for one reply. */
export interface Drafted {
  drafts: number
  /** As long as a draft is. */
  acceptedByPosition: number[]
}

/** The points at which a fault can step in, in order. A hook that ends the response ends the job. */
export interface Hooks {
  /** Sees every HTTP request. It returns true when it has taken the request over. */
  route?(request: IncomingMessage, response: ServerResponse): boolean
  /** Before the prompt is counted. */
  receive?(job: Job): void | Promise<void>
  /** Changes what the model says. */
  turn?(turn: ModelTurn, job: Job): ModelTurn | Promise<ModelTurn>
  /** Changes the reply once the budget and the ids have been applied. */
  answer?(answer: Answer, job: Job): Answer
  /** Changes a stream on the wire. */
  events?(events: StreamEvent[], job: Job): StreamEvent[]
  /** Changes a whole reply on the wire. */
  body?(body: unknown, job: Job): unknown
  /** Holds back an event of a stream, or a whole reply (as event 0 of 1). */
  pace?(at: { index: number; count: number; event?: StreamEvent }, job: Job): Promise<void>
}

export interface FaultContext {
  /** What follows `=` in the fault's name, or else its default. */
  argument: string
  random: Random
  contextSize: number
  tokenizer: Tokenizer
}

export interface Fault {
  description: string
  /** The default argument of a fault that takes one, as in `slow=2`. */
  argument?: string
  create(context: FaultContext): Hooks
}
