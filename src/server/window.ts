const MAX_OUTPUT_TOKENS = 8192

/** The part of the window that pressure leaves free, for the answer and later turns. */
export function reserveOf(window: number): number {
  return Math.min(Math.floor(window / 4), 2 * MAX_OUTPUT_TOKENS)
}

/** The default output budget: room for a thinking model, in at most a quarter of the window. */
export function defaultOutputBudget(window: number | null): number {
  return Math.min(MAX_OUTPUT_TOKENS, Math.floor((window ?? 2 * MAX_OUTPUT_TOKENS) / 4))
}
