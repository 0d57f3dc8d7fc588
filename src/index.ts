import './matchers/register.ts'

export { forFullCredit } from './matchers/grading.ts'
export { mentioning } from './matchers/mentions.ts'
export type { Random } from './random.ts'
export { type ConverseOptions, converse } from './scenario/converse.ts'
export { defineScenario, type Scenario } from './scenario/define-scenario.ts'
export { defineTool, type Tool } from './scenario/tool.ts'
export type { ToolCall, Trace, Turn } from './scenario/trace.ts'
