import type { RawCall, WireRequest } from '../client/types.ts'
import type { RunState } from '../memoize.ts'
import type { Settings } from '../settings/schema.ts'
import { type SettingTable, SUITE_NAME, type ValuesOf } from '../settings/setting.ts'
import type { SuiteInfo } from '../settings/suite-registry.ts'
import type { CaseSpec, Eventually, Verdict } from './case.ts'
import type { CaseIdentity } from './case-id.ts'
import type { CaseResult } from './result.ts'
import type { Transcript } from './transcript.ts'

/** The settings as a suite with these of its own sees them. */
export type SettingsWith<Own extends SettingTable> = Settings & ValuesOf<Own>

/** What all the suites of one target are planned from. */
export interface TargetContext<S = Settings> {
  settings: S
  /** The folder that relative paths start from. */
  root: string
  /** Imports a user's JavaScript or TypeScript file. */
  importFile(path: string): Promise<unknown>
  state?: RunState
}

/** What one suite gets. */
export interface PlanContext<S = Settings> extends TargetContext<S> {
  /** The paths that `--dataset` gives this suite. */
  dataset: string[]
  /** Set by `--cases`. The plan must then hold these, whatever the other filters say. */
  wanted?: CaseIdentity[]
  /** Adds a warning to the run, such as one about rows that were left out. */
  warn?(message: string): void
}

/** What a model would say. */
export interface ModelTurn {
  content?: string
  reasoning?: string
  calls?: Omit<RawCall, 'id'>[]
}

/** Stands in for a model in the simulator. It gives `undefined` for a prompt that is not its own. */
export type Player = (request: WireRequest) => ModelTurn | undefined

/** Grades a stored conversation again. It gives `undefined` where the old verdict must stay. */
export type Regrader = (
  result: CaseResult,
  transcript: Transcript,
) => Eventually<{ verdict: Verdict; revision?: string } | undefined>

export interface Dataset {
  label: string
  hash: string
}

/** Turns settings into cases. One runner serves them all. */
export interface Suite<S = Settings> {
  /** The cases, in the order that is cheapest to run. It contacts no server. */
  plan(context: PlanContext<S>): Eventually<CaseSpec<S>[]>
  /** Names the data that the plan was made from. It is called after `plan`, with the same context. */
  describeData?(context: PlanContext<S>): Eventually<Dataset | undefined>
  /** The model whose saved results the cases read. Such cases need no server. */
  recordedModel?(context: PlanContext<S>): Eventually<string | undefined>
  /** Answers this suite's prompts correctly. */
  createPlayer?(context: PlanContext<S>): Eventually<Player | undefined>
  /** For `report --regrade`. The context has the stored run's settings. */
  createRegrader?(context: PlanContext<S>): Eventually<Regrader>
  /** The user's file that defines it, which the loader fills in. */
  source?: { file: string; sourceDigest: string }
}

/** The work stands in the definition, or is loaded when the suite is selected. */
export type SuiteDefinition<
  Own extends SettingTable = SettingTable,
  S = Settings,
> = SuiteInfo<Own> & ((Suite<S> & { load?: undefined }) | { load(): Promise<{ suite: Suite<S> }> })

/** The mark outlives the module, since a user's file may get another copy of this one. */
export const SUITE_MARK = Symbol.for('vitest-tool-eval.suite')

/** Defines a suite, built-in or for `--include` to load. */
export function defineSuite<Own extends SettingTable = Record<never, never>>(
  definition: SuiteDefinition<Own, SettingsWith<NoInfer<Own>>>,
): SuiteDefinition<Own> {
  const { name } = definition
  if (typeof name !== 'string' || !new RegExp(`^${SUITE_NAME}$`).test(name)) {
    throw new Error(`a suite's name is lower-case letters, digits and hyphens, and ${name} is not`)
  }
  if (!definition.load && typeof definition.plan !== 'function') {
    throw new Error(`the suite ${name} needs plan(), which lists its cases`)
  }
  return Object.assign({ [SUITE_MARK]: true }, definition)
}
