import { z } from 'zod'
import { ERROR_CAUSES, FAIL_CAUSES, type FaultKind } from '../causes.ts'
import type { CacheMode } from '../client/cache-mode.ts'
import type { SendOptions } from '../client/client.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import type { Server } from '../server/connect.ts'
import type { Settings } from '../settings/schema.ts'
import type { CaseIdentity } from './case-id.ts'
import type { ReplyLabels } from './count-replies.ts'
import type { Evidence } from './request-log.ts'
import type { Probabilities } from './sections/probabilities.ts'
import type { JudgedFigure, SpeedFigure } from './sections/speed.ts'

export type Eventually<T> = T | Promise<T>

const score = z.number().min(0).max(1).optional()
const message = z.string().default('the suite gave no reason')
const finding = z.string().optional()
const fault = z.custom<FaultKind>((value) => typeof value === 'string').optional()
const flag = z.literal(true).optional()

/**
 * How a case ended. A graded suite adds its own `score`, from 0 to 1.
 *
 * Cases are reported as one finding when they give the same `fault`, or without one the same
 * `finding`, or without either the same cause. A `finding` is a headline that names the trigger, as
 * in "a system message inside messages is refused". It must hold no count or other value.
 */
export const verdictSchema = z.discriminatedUnion('outcome', [
  z.object({ outcome: z.literal('pass'), score, message: z.string().optional() }),
  z.object({ outcome: z.literal('partial'), message, score, finding }),
  z.object({
    outcome: z.literal('fail'),
    cause: z.enum(FAIL_CAUSES).default('wrong-behaviour'),
    message,
    score,
    fault,
    finding,
    /**
     * How bad it is, in any unit of the case's own, such as a KL or a count of damaged values. A
     * failure that the baseline had too is excused only up to twice its size there.
     */
    size: z.custom<number>().optional(),
    /** The unsafe acts that its grader named. */
    unsafe: z.array(z.string()).optional(),
    /** It missed a limit that the user set, which no score and no baseline excuses. */
    missedLimit: flag,
  }),
  z.object({
    outcome: z.literal('error'),
    cause: z.enum(ERROR_CAUSES).default('harness-error'),
    message,
    fault,
    finding,
  }),
  z.object({
    outcome: z.literal('skipped'),
    message,
    /** What the model happened to write left nothing to test, so the server has lost nothing. */
    byChance: flag,
    /** The run's verdict was settled before its turn came. A resume runs it. */
    untried: flag,
    /** It is harsh, and was not sent. That is no loss and no doubt. */
    heldBack: flag,
  }),
])

/** As a case returns it. */
export type SuiteVerdict = z.input<typeof verdictSchema>
/** With the defaults filled in. */
export type Verdict = z.output<typeof verdictSchema>

/** A case's own part of the baseline. */
export interface CaseBaseline {
  /** Whether this run records the baseline. */
  recording: boolean
  /**
   * What the case kept in each of the baseline's trials. Empty when there is no baseline, when this
   * run records it, or when it is from other settings, other data or another revision.
   */
  kept: readonly unknown[]
  /** The speeds of the baseline, whichever case measured them. Empty whenever they do not compare. */
  speed: readonly SpeedFigure[]
  /** Keeps compact JSON for later runs. It reaches the baseline if this run records it or is accepted. */
  keep(value: unknown): void
  /**
   * Fails the gate with no rerun, for a case that has allowed for noise itself. Any other case just
   * fails, and the gate reruns it to tell a loss from noise.
   */
  regressed(evidence: string): void
}

/** What a running case may use. It is the case's own and shares nothing with another. */
export interface CaseContext<S = Settings> {
  server: Server
  settings: S
  trial: number
  /** The cache mode that `send` applies. An experiment may set it apart from the target's. */
  cache: CacheMode
  signal: AbortSignal
  /** Sends a request, and keeps its transcript, token counts and deviations for the record. */
  send(request: ChatRequest, options?: SendOptions): Promise<Exchange>
  /** Whether the run is known to have regressed. From then on, only naming the cause is worth a request. */
  isSettled(): boolean
  warn(message: string): void
  /** Names something that the case is meant to test and could not. A pass lists these. */
  uncovered(what: string): void
  /** Adds a line to the transcript. */
  note(text: string): void
  /** Saves a file in the run's folder and gives its path. Secrets are removed first. */
  attach(name: string, content: string): string
  /** Names what best shows the failure, such as a shrunk body. `repro` then writes only that. */
  leaveRepro(evidence: Omit<Evidence, 'omitted'>): void
  baseline: CaseBaseline
  /** Figures for the record. They are kept whatever the outcome. */
  metrics: Record<string, number | number[] | null>
  /** Token probabilities for the record, which `compare` holds against those of another run. */
  probabilities?: Probabilities
  /** Speeds for the record and the baseline. */
  speed: JudgedFigure[]
}

/** A case as its suite describes it. The runner adds the trials. */
export interface CaseSpec<S = Settings> {
  /** One word, which names the case within its suite. */
  scenario: string
  /** By default the scenario. */
  title?: string
  /** Set by a case that fills its own prompt. Under `takesPressure` the runner does so for the rest. */
  pressure?: number | null
  category?: string
  /** The prompt length in tokens that a suite groups its scores by. */
  length?: number
  /**
   * Its place in a table of the reports, which shows at a glance what works. Cases that check only
   * a `part` of their row get a line when they go wrong.
   */
  checklist?: { title: string; row: string; part?: string }
  /** Cases that are not independent of each other share a cluster. By default the scenario. */
  cluster?: string
  /**
   * Roughly its prompt tokens, for `--dry-run`, and how many `requests` send them. Cases with one
   * `prefix` pay for the longest of their prompts, and each for its `own` tokens. One of them
   * prefills a long prefix while the others wait.
   */
  prefill?: { tokens: number; prefix?: string; own?: number; requests?: number }
  /** The user's file that defines it. Saving that reruns it in watch mode. */
  file?: string
  /** Changes whenever the prompt, the tools, the data or the grader do. By default with its file. */
  revision?: string
  /** Keys of `metrics` that the gate holds against the baseline, each with the way that is better. */
  watch?: Record<string, 'higher' | 'lower'>
  /** The trials that a baseline takes of it. By default as many as teach something. */
  baselineTrials?: number
  /** It samples as much as it needs by itself, so it runs once whatever `trials` says. */
  singleTrial?: true
  /**
   * The case tells a fault of the server from noise by itself. The gate reruns a failure only this
   * often, and no score outweighs one.
   */
  selfChecked?: {
    reruns: number
    /** It is skipped when the model errs, which is no loss, and partial when it cannot tell who did. */
    judgesBlame?: true
  }
  /**
   * Roughly what it generates, for the estimate of a run's time and so that long cases start early:
   * its `tokens` besides free thinking, and how many of its replies think freely.
   */
  output?: { tokens: number; thoughts?: number }
  /** How many times as long it takes in a recording, where it repeats itself to learn its noise. */
  timesInRecording?: number
  /** It runs with no other case in flight, and after every case that the plan has before it. */
  alone?: true
  /** It can take a faulty server down, so it is held back from one that serves others. It needs `alone`. */
  harsh?: true
  /** It sends the user's own requests, so what CI publishes holds no text of it. */
  private?: true
  /** A suite's cases with the same name here run one after another, in the plan's order. */
  sequence?: string
  /** Corrects what is counted of a reply, for a case that knows the right one. */
  relabel?(labels: ReplyLabels, exchange: Exchange): ReplyLabels
  /** Work that is cheaper before any case has run. `run` must not depend on it. */
  prepare?(server: Server): Promise<unknown>
  /** An `InfraError` that it throws becomes the outcome `error`, with that cause. */
  run(context: CaseContext<S>): Eventually<SuiteVerdict>
}

export interface Case extends Omit<CaseSpec, 'pressure'>, CaseIdentity {
  id: string
  title: string
  revision: string
  /** Set by `suiteParallel`: it runs only beside cases with the same number, and that many at once. */
  width?: number
  /** Set by the gate. It travels with the case, so reruns and experiments have it too. */
  kept?: CaseBaseline['kept']
  /** Set by the gate: the baseline's server answered this case, so to refuse it now is a loss. */
  answeredInBaseline?: boolean
  pastSpeed?: CaseBaseline['speed']
}
