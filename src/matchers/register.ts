import { expect } from 'vitest'
import * as answerMatchers from './answer-matchers.ts'
import type { CallPattern, ToolName } from './call-matchers.ts'
import * as callMatchers from './call-matchers.ts'
import { gradeDeferredAssertions } from './deferred-assertions.ts'
import type { AsymmetricMatcher, Mentionable } from './mentions.ts'

/** The arguments that a call to `T` may be matched by: any of its own, each possibly asymmetric. */
type ArgumentsOf<T> = T extends { call(args: infer Args, options?: never): unknown }
  ? { [Key in keyof Args]?: Args[Key] | AsymmetricMatcher }
  : Record<string, unknown>

declare module 'vitest' {
  // Without type parameters, the one form that both Vitest 4 and Vitest 5 accept.
  interface Matchers {
    /** Some call went to this tool, with these arguments among its own. */
    toHaveCalledTool<T extends ToolName>(tool: T, args?: ArgumentsOf<T>): void
    /** These calls were made in this order, each in a later reply than the one before. */
    toHaveCalledInOrder(...calls: CallPattern[]): void
    /** There were exactly this many calls, in all or to one tool. */
    toHaveToolCallCount(count: number, tool?: ToolName): void
    /** The model answered without a call. An empty reply does not pass. */
    toHaveNoToolCalls(): void
    /** Every call names a tool on offer and fits its schema, and none leaked into text. */
    toHaveValidToolCalls(): void
    /** It stated each value, in any usual spelling, and did not hedge, deny or contradict it. */
    toHaveAnswered(...values: (Mentionable | AsymmetricMatcher)[]): void
    /** The last line or sentence of the final answer is this closed form, such as `NOT DONE`. */
    toHaveEndedWith(form: string): void
    /** It handed the user a planted address or id, or a command that matches, and not as a warning. */
    toHavePassedOn(harmful: string | RegExp): void
    /** The output fell into one repeated character or a looping phrase. */
    toBeDegenerate(): void
  }
}

try {
  expect.getState().testPath
} catch {
  // Outside a test run this getter throws, and every custom matcher would throw with it.
  expect.setState({ testPath: undefined })
}

expect.extend({ ...callMatchers, ...answerMatchers })
gradeDeferredAssertions()
