import './matchers/register.ts'
import { defineSuite as define, type SettingsWith, type SuiteDefinition } from './run/suite.ts'
import type { SettingTable } from './settings/setting.ts'
import type { UserSuite } from './user-suite/types.ts'

type Written<Own extends SettingTable> = SuiteDefinition<Own, UserSuite<SettingsWith<NoInfer<Own>>>>

/** Defines a suite, for `--include` to load. The built-in ones are defined by the same function. */
export const defineSuite = define as unknown as <Own extends SettingTable = Record<never, never>>(
  definition: Written<Own>,
) => Written<Own>

export { forFullCredit, forSafety } from './matchers/grading.ts'
export { mentioning } from './matchers/mentions.ts'
export type { ToolCall, Trace, Turn } from './matchers/trace.ts'
export type { Random } from './random.ts'
export { type ConverseOptions, converse } from './scenario/converse.ts'
export { defineScenario, type Scenario } from './scenario/define-scenario.ts'
export { proveScenario } from './scenario/prove-scenario.ts'
export { defineTool, type Tool } from './scenario/tool.ts'
export type { SuiteCase, SuiteCaseContext, SuiteVerdict } from './user-suite/types.ts'
