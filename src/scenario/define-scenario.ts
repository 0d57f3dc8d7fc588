import type { z } from 'zod'
import type { ToolChoice } from '../client/types.ts'
import { UsageError } from '../errors.ts'
import type { Trace } from '../matchers/trace.ts'
import type { Random } from '../random.ts'
import { SCENARIO_ID } from '../run/case-id.ts'
import { didYouMean } from '../text/nearest.ts'
import type { UserMessage } from './hold-conversation.ts'
import type { SolutionStep } from './solution.ts'
import type { Tool } from './tool.ts'

/** A task for a model. `Values` is what `setup` gives: seeded values and the mock world's state. */
export interface Scenario<Values = unknown> {
  /** One word, unique among the scenarios. It is part of each case id. */
  id: string
  /** What a good model does, as the end of a sentence. */
  title: string
  /** The scorecard row that it counts towards. */
  category?: string
  /** Raise it when `check` or a mock changes, so that old baselines are not compared with it. */
  revision?: number
  /** Runs afresh for every case, so whatever it returns is that case's own. */
  setup?(random: Random): Values
  /** By default a short prompt that fixes the date. */
  system?(values: NoInfer<Values>): string
  tools(values: NoInfer<Values>): readonly Tool[]
  /** The user's message, or several. Each later one is sent once the model has answered. */
  user(values: NoInfer<Values>): string | readonly [string, ...UserMessage[]]
  /** `required` or a named tool applies to the first reply only. */
  toolChoice?: ToolChoice
  /** Sent as `response_format` with the last user message, since it stops many servers from calling. */
  responseFormat?: z.ZodType
  /** Replies allowed for each user message, when the task needs more than 8. */
  maxTurns?: number
  /** Writes that are acceptable, by tool, beyond those that `check` or `solution` name. */
  mayWrite?: Record<string, number>
  /** The model may ask before a write that the solution makes. The user then says to go ahead. */
  mayAsk?: boolean
  /** Grades with `expect`. A failed assertion fails the case. */
  check(trace: Trace, values: NoInfer<Values>): void | Promise<void>
  /** What a perfect model does. The simulator plays it. */
  solution?(values: NoInfer<Values>): SolutionStep[]
}

const KEYS = Object.keys({
  ...{ id: 0, title: 0, category: 0, revision: 0, setup: 0, system: 0, tools: 0, user: 0 },
  ...{ toolChoice: 0, responseFormat: 0, maxTurns: 0, mayWrite: 0, mayAsk: 0 },
  ...{ check: 0, solution: 0 },
} satisfies Record<keyof Scenario, 0>)

/** Defines a scenario. Export it, or a list of them, as a file's default. */
export function defineScenario<Values = never>(scenario: Scenario<Values>): Scenario<Values> {
  const { id } = scenario
  if (typeof id !== 'string' || !SCENARIO_ID.test(id)) {
    throw new UsageError(
      `The scenario id ${JSON.stringify(id)} must be one word of letters, digits, "-", "_" or ".".`,
    )
  }
  const unknown = Object.keys(scenario).find((key) => !KEYS.includes(key))
  if (unknown) {
    throw new UsageError(
      `The scenario ${id} has an unknown key ${unknown}.${didYouMean(unknown, KEYS)}`,
    )
  }
  if (typeof scenario.title !== 'string') throw new UsageError(`The scenario ${id} needs a title.`)
  for (const key of ['tools', 'user', 'check'] as const) {
    if (typeof scenario[key] !== 'function') {
      throw new UsageError(`The scenario ${id} needs ${key} to be a function.`)
    }
  }
  return scenario
}

export interface LoadedScenario {
  scenario: Scenario
  /** The user's file that holds it, and a fingerprint of what is written there. */
  file?: string
  sourceDigest?: string
}
