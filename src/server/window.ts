const MAX_OUTPUT_TOKENS = 8192

/** The part of the window that pressure leaves free, for the answer and later turns. */
export function reserveOf(window: number): number {
  // A prompt may be 1% over its planned size, which in a huge window is more than an answer takes.
  return Math.floor(Math.min(window / 4, Math.max(2 * MAX_OUTPUT_TOKENS, window * 0.02)))
}

/** The default output budget: room for a thinking model, in at most a quarter of the window. */
export function defaultOutputBudget(window: number | null): number {
  return Math.min(MAX_OUTPUT_TOKENS, Math.floor((window ?? 2 * MAX_OUTPUT_TOKENS) / 4))
}
