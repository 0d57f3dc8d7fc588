// SEAM: wired in already. Its owner replaces this file.
import type { Target } from '../settings/target.ts'

export interface CanaryOptions {
  intervalSeconds: number
  signal: AbortSignal
  /** One call for each canary. */
  onResult(result: { target: string; healthy: boolean; message: string }): void
}

/** Sends canaries until the signal aborts (0), or until the server degenerates (1). */
export async function watchCanary(_target: Target, _options: CanaryOptions): Promise<number> {
  return 0
}
