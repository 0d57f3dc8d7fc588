import './matchers/register.ts'

export { forFullCredit, forSafety } from './matchers/grading.ts'
export { mentioning } from './matchers/mentions.ts'
export type { ToolCall, Trace, Turn } from './matchers/trace.ts'
export type { Random } from './random.ts'
export type {
  CaseContext as SuiteCaseContext,
  CaseSpec as SuiteCase,
  SuiteVerdict,
} from './run/case.ts'
export { defineSuite } from './run/suite.ts'
export { type ConverseOptions, converse } from './scenario/converse.ts'
export { defineScenario, type Scenario } from './scenario/define-scenario.ts'
export { proveScenario } from './scenario/prove-scenario.ts'
export { defineTool, type Tool } from './scenario/tool.ts'
