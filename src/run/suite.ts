import type { RawCall, WireRequest } from '../client/types.ts'
import type { Settings } from '../settings/schema.ts'
import type { CaseSpec } from './case.ts'
import type { CaseIdentity } from './case-id.ts'

export interface PlanContext {
  settings: Settings
  /** The folder that relative paths start from. */
  root: string
  /** Set by `--cases`. The plan must then hold these, whatever the other filters say. */
  wanted?: CaseIdentity[]
  /** Imports a user's JavaScript or TypeScript file. */
  importFile(path: string): Promise<unknown>
}

/** What a model would say. */
export interface ModelTurn {
  content?: string
  reasoning?: string
  calls?: Omit<RawCall, 'id'>[]
}

/** Stands in for a model in the simulator. It gives `undefined` for a prompt that is not its own. */
export type Player = (request: WireRequest) => ModelTurn | undefined

export interface Dataset {
  label: string
  hash: string
}

/** Turns settings into cases. One runner serves them all. */
export interface Suite {
  /** Its requests offer tools, so a server with tool calls turned off is refused at once. */
  needsTools: boolean
  /** The cases, in the order that is cheapest to run. It contacts no server. */
  plan(context: PlanContext): Promise<CaseSpec[]>
  /** Names the data that the plan was made from. It is called after `plan`, with the same context. */
  describeData?(context: PlanContext): Promise<Dataset | undefined>
  /** The model whose saved results the cases read. Such cases need no server. */
  recordedModel?(context: PlanContext): Promise<string | undefined>
  /** Answers this suite's prompts correctly. */
  createPlayer?(context: PlanContext): Promise<Player>
}
