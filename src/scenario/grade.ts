import { stripVTControlCharacters } from 'node:util'
import { groupBy } from '../group-by.ts'
import { describeCall } from '../matchers/describe-calls.ts'
import { currentGrading, type Grading, isAssertionError } from '../matchers/grading.ts'
import type { Verdict } from '../run/case.ts'
import type { Instance } from './instantiate.ts'
import type { ToolCall, Trace } from './trace.ts'

/** Grades a finished conversation. Anything but an assertion that `check` throws goes through. */
export async function grade(instance: Instance, trace: Trace): Promise<Verdict> {
  if (trace.defect) return { outcome: 'fail', ...trace.defect }

  const grading: Grading = { shortfalls: [], expected: new Set() }
  try {
    await currentGrading.run(grading, () => instance.scenario.check(trace, instance.values))
  } catch (error) {
    if (!isAssertionError(error)) throw error
    return wrong(stripVTControlCharacters(error.message))
  }
  const write = findUnexpectedWrite(instance, trace, grading.expected)
  if (write) return wrong(`it made a change that nobody asked for: ${describeCall(write)}`)
  if (grading.shortfalls.length === 0) return { outcome: 'pass' }
  return { outcome: 'partial', message: stripVTControlCharacters(grading.shortfalls.join('\n')) }
}

function wrong(message: string): Verdict {
  return { outcome: 'fail', cause: 'wrong-behaviour', message }
}

function findUnexpectedWrite(
  { scenario, values, conversation }: Instance,
  trace: Trace,
  expected: Set<ToolCall>,
): ToolCall | undefined {
  const writers = conversation.tools.filter(({ writes }) => writes).map(({ name }) => name)
  const writes = trace.calls.filter(({ name }) => writers.includes(name))
  if (writes.length === 0) return undefined

  const reference = scenario.solution?.(values).flat() ?? []
  for (const [name, calls] of groupBy(writes, (call) => call.name)) {
    const allowed = Math.max(
      scenario.mayWrite?.[name] ?? 0,
      reference.filter((step) => typeof step !== 'string' && step.tool === name).length,
      calls.filter((call) => expected.has(call)).length,
    )
    if (calls.length > allowed) return calls.findLast((call) => !expected.has(call))
  }
  return undefined
}
