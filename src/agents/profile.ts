import type { Api, ToolSpec } from '../client/types.ts'
import type { HistoryStep } from '../dictation/sample.ts'
import type { Body } from '../shrink/paths.ts'
import type { AgentName } from './names.ts'

/** What an agent sends and how it reads a reply. The shapes are the agent's, and the words are ours. */
export interface AgentProfile {
  name: AgentName
  title: string
  /** The release whose requests it follows. */
  version: string
  api: Api
  /** What it adds to the route and to the API's own headers. */
  query?: string
  headers?: Record<string, string>
  /** A short system prompt. `bytes` says how long the real one is. */
  system: string
  /** Its functions, with short descriptions. */
  tools: readonly AgentTool[]
  /** What it writes into each function, beside the name, the description and the schema. */
  toolFields?: Body
  /** Its tools that are no functions, as they stand in a body. */
  otherTools?: readonly Body[]
  /** The real size of its system prompt and of its list of tools. */
  bytes: { system: number; tools: number }
  /** Every field of a request but the conversation and the tools. */
  fields: Body
  /** The fields that hold a conversation at its start. */
  open(system: string, task: string): Body
  /** The entries that it adds to the conversation for a reply and the results of its calls. */
  continueWith(step: AgentStep): Body[]
  /** How it reads a file and runs a command. `limit` is a parameter that takes a whole number. */
  actions: {
    read: { tool: string; limit: string; args(path: string): Body }
    run: { tool: string; args(command: string): Body }
  }
  reader: Reader
  sideRequests: readonly SideRequest[]
}

export interface AgentTool extends ToolSpec {
  /** The group that holds it, on the Responses API. */
  namespace?: string
}

/** A reply as it came, and what its calls gave. */
export interface AgentStep extends HistoryStep {
  /** The id that the server gave to the first item of this type, or to the item of this call. */
  itemId(type: string, callId?: string): string | undefined
}

/** What an agent's client cannot do without. */
export interface Reader {
  /** The kinds of deviation that break it. It puts up with the others. */
  breaksOn: readonly string[]
  needs: readonly Need[]
}

/** Fields that must be in each event of a type, wherever the object at `within` is there. */
export interface Need {
  event: string
  within?: string
  /** Only where that object has this `type`. */
  ofType?: string
  /** By their paths from there. */
  fields: Record<string, 'string' | 'number' | 'array'>
}

/** A request beside the tool loop, or one that only some set-ups of the agent send. */
export interface SideRequest {
  id: string
  /** Follows the agent's name or "when", as in "asking for a title". */
  title: string
  /** The whole body but for the model. `question` asks for what it `expects`. */
  body(question: string): Body
  expects:
    | { is: 'title' | 'answer' }
    | { is: 'call'; tool: AgentTool; args: Body; question: string }
}
