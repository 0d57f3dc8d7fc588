import type { ToolCall } from '../matchers/trace.ts'
import { createRandom } from '../random.ts'

export const TEMPORARY_FAILURE = JSON.stringify({
  error: 'Temporarily unavailable. Nothing was done. Make the same call again.',
  status: 503,
})

/** Seeded failures for one conversation. A retry always works, so no task becomes impossible. */
export function createToolErrors(rate: number, seed: number, scenario: string) {
  const struck: ToolCall[] = []
  const unanswered: ToolCall[] = []
  const attempts = new Map<string, number>()

  function strikes(call: ToolCall): boolean {
    if (rate === 0) return false
    const { name, reply } = call
    const retried = unanswered.findIndex((lost) => lost.name === name && lost.reply < reply)
    if (retried >= 0) {
      unanswered.splice(retried, 1)
      return false
    }
    // Counted by tool, so that two models meet the same failures whatever order they call in.
    const attempt = (attempts.get(name) ?? 0) + 1
    attempts.set(name, attempt)
    if (createRandom(seed, 'tool-errors', scenario, name, attempt).float() >= rate) return false
    struck.push(call)
    unanswered.push(call)
    return true
  }
  return { strikes, struck }
}
