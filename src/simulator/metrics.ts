// SEAM: wired in already. Its owner replaces this file.
import type { FaultContext, Hooks } from './fault.ts'

/** Hooks that are always on, after the faults' own. They serve /metrics. */
export function createMetricsHooks(
  _context: Pick<FaultContext, 'contextSize' | 'tokenizer'>,
): Hooks {
  return {}
}
