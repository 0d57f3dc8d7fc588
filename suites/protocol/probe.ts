import type { Defect, FaultKind } from '../../src/causes.ts'
import type { SendOptions } from '../../src/client/client.ts'
import type { ChatRequest, Exchange, WireRequest } from '../../src/client/types.ts'
import type { Sample } from '../../src/dictation/sample.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { ModelTurn } from '../../src/run/suite.ts'

/** Sends on the API under test, streamed or not as the attempt says. */
export type ProbeSend = (
  request: ChatRequest,
  options?: Pick<SendOptions, 'encoded' | 'onRaw'> & {
    /** Only the prompt's count matters, so the reply gets the least budget and is not judged. */
    countOnly?: true
  },
) => Promise<Exchange>

export interface ProbeContext extends Pick<CaseContext, 'server' | 'settings'> {
  stream: boolean
}

export type SizedDefect = Defect & { size?: number }

/** What is wrong, or why the probe does not apply. `undefined` is a pass. */
export type ProbeResult = SizedDefect | { skipped: string; byChance?: true } | undefined

/** A task so easy that any model that calls tools can do it, so that a failure is about the wire. */
export interface ProtocolProbe {
  id: string
  title: string
  /** The first user message, by which the simulator knows the probe. */
  prompt: string
  /** By default it is off. A probe of something that thinking bears on has it on. */
  thinking?: 'brief' | 'own'
  /** The requests of one passing attempt. By default 1. */
  requests?: number
  /** What they generate in all, besides thinking. */
  replyTokens: number
  /** Names the client that it goes through, when that is not ours. */
  client?: string
  /** Dictations of its shape, by which a wrong reply is laid at a door. By default a plain call. */
  shapes?: Pick<Sample, 'task' | 'features'>[]
  run(send: ProbeSend, context: ProbeContext): Promise<ProbeResult>
  /** What a willing model says, before the server constrains it. */
  play(request: WireRequest): ModelTurn
}

/** The server broke its contract, whatever the model did. */
export function violation(message: string, fault?: FaultKind): Defect {
  return { cause: 'protocol-violation', message, fault }
}

/** Well formed, but not what was asked for. */
export function wrong(message: string): Defect {
  return { cause: 'wrong-behaviour', message }
}
