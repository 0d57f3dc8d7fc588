import type { RawCall, WireRequest } from '../client/types.ts'
import type { RunState } from '../memoize.ts'
import type { Settings } from '../settings/schema.ts'
import { type SettingTable, SUITE_NAME, type ValuesOf } from '../settings/setting.ts'
import type { Traits } from '../settings/suite-registry.ts'
import type { CaseSpec, Verdict } from './case.ts'
import type { CaseIdentity } from './case-id.ts'
import type { CaseResult } from './result.ts'
import type { Transcript } from './transcript.ts'

/** The settings as a suite with these of its own sees them. */
export type SettingsWith<Own extends SettingTable> = Settings & ValuesOf<Own>

export interface PlanContext<S = Settings> {
  settings: S
  /** The folder that relative paths start from. */
  root: string
  /** Set by `--cases`. The plan must then hold these, whatever the other filters say. */
  wanted?: CaseIdentity[]
  /** Imports a user's JavaScript or TypeScript file. */
  importFile(path: string): Promise<unknown>
  /** Adds a warning to the run, such as one about rows that were left out. */
  warn?(message: string): void
  state?: RunState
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
) => Promise<{ verdict: Verdict; revision?: string } | undefined>

export interface Dataset {
  label: string
  hash: string
}

/** Turns settings into cases. One runner serves them all. */
export interface Suite<S = Settings> {
  /** The cases, in the order that is cheapest to run. It contacts no server. */
  plan(context: PlanContext<S>): Promise<CaseSpec<S>[]>
  /** Names the data that the plan was made from. It is called after `plan`, with the same context. */
  describeData?(context: PlanContext<S>): Promise<Dataset | undefined>
  /** The model whose saved results the cases read. Such cases need no server. */
  recordedModel?(context: PlanContext<S>): Promise<string | undefined>
  /** Answers this suite's prompts correctly. */
  createPlayer?(context: PlanContext<S>): Promise<Player | undefined>
  /** For `report --regrade`. The context has the stored run's settings. */
  createRegrader?(context: PlanContext<S>): Promise<Regrader>
}

/** `Work` is what the suite does. It stands in the definition, or is loaded when the suite is selected. */
export type SuiteDefinition<Own extends SettingTable, Work> = {
  /** Lower-case letters, digits and hyphens. It starts each case id. */
  name: string
  traits?: Traits
  /** Its own settings, by their config keys. Flags, variables and help derive from them. */
  settings?: Own
} & ((Work & { load?: undefined }) | { load(): Promise<{ suite: Work }> })

/** The mark outlives the module, since a user's file may get another copy of this one. */
export const SUITE_MARK = Symbol.for('vitest-tool-eval.suite')

export function defineSuite<Own extends SettingTable = Record<never, never>>(
  definition: SuiteDefinition<Own, Suite<SettingsWith<NoInfer<Own>>>>,
): SuiteDefinition<Own, Suite> {
  const { name } = definition
  if (typeof name !== 'string' || !new RegExp(`^${SUITE_NAME}$`).test(name)) {
    throw new Error(`a suite's name is lower-case letters, digits and hyphens, and ${name} is not`)
  }
  if (!definition.load && typeof definition.plan !== 'function') {
    throw new Error(`the suite ${name} needs plan(), which lists its cases`)
  }
  return Object.assign({ [SUITE_MARK]: true }, definition as SuiteDefinition<Own, Suite>)
}
