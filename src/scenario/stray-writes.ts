import { groupBy } from '../group-by.ts'
import { valueAt } from '../json.ts'
import type { Grading } from '../matchers/grading.ts'
import type { ToolCall, Trace } from '../matchers/trace.ts'
import type { Instance } from './instantiate.ts'
import { callsOf } from './solution.ts'

export interface StrayWrites {
  /** A write beyond those that the scenario expects. */
  unasked?: ToolCall
  /** An extra attempt at an expected write, which the tool refused and so did no harm. */
  refused?: ToolCall
}

export function findStrayWrites(
  { scenario, solution, writers, struck }: Instance,
  trace: Trace,
  expected: Grading['expected'],
): StrayWrites {
  const attempts = [...trace.calls, ...struck].filter(({ name }) => writers.includes(name))
  if (attempts.length === 0) return {}

  const reference = callsOf(solution())
  let refused: ToolCall | undefined
  for (const [name, tried] of groupBy(attempts, (call) => call.name)) {
    const allowed = Math.max(
      scenario.mayWrite?.[name] ?? 0,
      reference.filter(({ tool }) => tool === name).length,
      tried.filter((call) => expected.has(call)).length,
    )
    const calls = tried.filter((call) => !struck.includes(call))
    const done = allowed === 0 ? tried : calls.filter((call) => !isRefused(call))
    if (done.length > allowed) return { unasked: done.findLast((call) => !expected.has(call)) }
    if (calls.length > allowed) refused ??= calls.findLast(isRefused)
  }
  return { refused }
}

function isRefused({ result }: ToolCall): boolean {
  return valueAt(result, 'error') !== undefined
}
