import type { AgentName } from '../agents/names.ts'
import type { Api } from '../client/types.ts'
import type { LinePlace } from '../files/read-lines.ts'
import type { SessionTree } from './rebuild/conversation.ts'
import type { Body } from './routes.ts'

export interface LoggedRequest {
  api: Api
  body: Body
  /** What the log says came back, in any shape. */
  reply?: unknown
  /** The log kept no body, so we made this one from its messages. */
  isRebuilt?: true
  /** What the log lacks, and what stands in for it. */
  notes?: readonly string[]
}

/** A request, or what kind of row it is that holds none, such as "for another route". */
export type RequestOrReason = LoggedRequest | string

interface Named {
  /** As the message about an unknown file lists it. */
  name: string
  matches(row: Body): boolean
}

/** Each row holds whole requests. */
export interface RequestFormat extends Named {
  read(row: Body, place: LinePlace): RequestOrReason[]
}

/** The rows of a file tell one conversation. Any one row that matches decides for the file. */
export interface SessionFormat extends Named {
  agent: AgentName
  /** It passes over kinds of row that it does not know, since agents add them all the time. */
  tell(row: Body, conversation: SessionTree): void
}

export type LogFormat = RequestFormat | SessionFormat
