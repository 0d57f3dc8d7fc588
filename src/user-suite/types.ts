import type { ErrorCause, FailCause } from '../causes.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import type { CaseContext, CaseSpec } from '../run/case.ts'
import type { Dataset, PlanContext, Player, Regrader } from '../run/suite.ts'
import type { ServerFacts } from '../server/connect.ts'

// The part of a suite's interface that is promised to users. Built-in suites see more of a run.

type Eventually<T> = T | Promise<T>

/** How a case ended. `score` is from 0 to 1. */
export type SuiteVerdict =
  | { outcome: 'pass'; score?: number; message?: string }
  | { outcome: 'partial'; message: string; score?: number }
  | { outcome: 'fail'; message: string; cause?: FailCause; score?: number }
  | { outcome: 'error'; message: string; cause?: ErrorCause }
  | { outcome: 'skipped'; message: string }

export interface SuiteCaseContext
  extends Pick<CaseContext, 'warn' | 'note' | 'attach' | 'metrics' | 'signal'> {
  /** Sends a request. It throws when the server gives no answer, and the case is then not scored. */
  send(request: ChatRequest): Promise<Exchange>
  server: { facts: ServerFacts }
}

export interface SuiteCase
  extends Partial<Pick<CaseSpec, 'title' | 'category' | 'length' | 'revision' | 'watch'>> {
  /** One word, which names the case within its suite. */
  scenario: string
  /** A failed `expect` fails the case, as the verdict `fail` does. */
  run(context: SuiteCaseContext): Eventually<SuiteVerdict>
}

export interface SuitePlanContext<S> extends Pick<PlanContext<S>, 'settings' | 'root'> {
  /** The files that `--dataset` gives this suite. */
  dataset: string[]
}

export interface UserSuite<S> {
  plan(context: SuitePlanContext<S>): Eventually<SuiteCase[]>
  describeData?(context: SuitePlanContext<S>): Eventually<Dataset | undefined>
  createPlayer?(context: SuitePlanContext<S>): Eventually<Player>
  createRegrader?(context: SuitePlanContext<S>): Eventually<Regrader>
}
