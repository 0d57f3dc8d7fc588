import type { FaultKind } from '../causes.ts'
import type { Api, Message, RawCall, Reply, ToolChoice, ToolSpec } from '../client/types.ts'
import type { Body } from '../shrink/paths.ts'

/** What the model is told to do: make calls, say a text, or list the codes in its prompt. */
export type Task = 'call' | 'say' | 'recall'

/** A generated request, in the terms in which it is shrunk. */
export interface Sample {
  api: Api
  stream: boolean
  task: Task
  features: readonly Feature[]
  seed: number
  /** Changes how the question opens. A parser is blind to that, and a model is not. */
  wording: number
}

/** One thing about a request that may set off a bug. */
export interface Feature {
  /** Names it as a trigger. Features that one bug would hit together share a title. */
  title: string
  /** Features with a slot in common cannot be in one request. */
  slots?: readonly string[]
  apis?: readonly Api[]
  tasks?: readonly Task[]
  /** Plainer features, one of which may be the real trigger. */
  simpler?: readonly Feature[]
  /** A server may lack it, and say so with HTTP 400. */
  optional?: true
  /** It shapes only the tools and the output, so it can be tried with the output forced. */
  forceable?: true
  /** Its schema gives every type by a plain `type`, under `properties` and `items`. */
  plainlyTyped?: boolean
  /** The string that it dictates, and the same feature with another. */
  string?: {
    value: string
    /** The characters of it that a failure was seen to need. */
    core?: string
    replace(value: string, holding: string): Feature
  }
  apply(draft: Draft): void
}

export interface Argument {
  name?: string
  schema: unknown
  /** `undefined` for a parameter that the call leaves out. */
  value: unknown
  optional?: true
}

/** A reply in the history that made calls, with their results. */
export interface HistoryStep extends Pick<Reply, 'content' | 'reasoning'> {
  calls: (RawCall & { result: string })[]
}

/** A request while its features shape it. */
export interface Draft {
  api: Api
  stream: boolean
  task: Task
  /** A plain word that no other part of the request has. */
  word(): string
  /** A marked text for one place in the prompt. With `spoken`, a model can be asked for it. */
  part(what: string, spoken?: 'spoken' | 'in order'): string

  tool: ToolSpec
  args: Argument[]
  /** The tool takes nothing, so it is given no plain argument in the place of none. */
  takesNothing?: true
  /** Whether the tool is on offer, as it always is for a call. */
  offered: boolean
  otherTools: ToolSpec[]
  otherCalls: { name: string; args: Body }[]
  toolChoice?: ToolChoice
  preamble?: string
  /** It is told to think. */
  think?: true
  /** Without this or `think`, thinking is off. */
  thinksBriefly?: true

  /** The text to say. With `ask`, the question that has it as its answer. */
  text: string
  ask?: string
  /** What is to arrive of it, if not all. */
  answer?: string
  /** Holds the reply to a rule that no model can break. */
  enforce?(reply: Reply): { effect: string; fault: FaultKind } | undefined
  /** The options pull against the dictation, so only `enforce` judges the reply. */
  overruled?: true
  budget?: number

  before: Message[]
  /** Goes in front of the question, in its message. */
  lead: string
  steps: HistoryStep[]
  after: Message[]
  /** Changes to the body, once it is written for its API. */
  edits: ((body: Body) => void)[]
}

/** The slot of an option under which the dictation is not judged. */
export const OVERRULES = 'overrules'

export function fits(feature: Feature, { api, task }: Pick<Sample, 'api' | 'task'>): boolean {
  return (feature.apis?.includes(api) ?? true) && (feature.tasks?.includes(task) ?? true)
}

export function clash(one: Feature, other: Feature): boolean {
  return one === other || (one.slots?.some((slot) => other.slots?.includes(slot)) ?? false)
}

/** The plainest request of its kind. */
export function plainSample({ api, seed }: Pick<Sample, 'api' | 'seed'>, task: Task): Sample {
  return { api, seed, task, stream: false, features: [], wording: 0 }
}

export interface DueCall {
  name: string
  args: Body
}
