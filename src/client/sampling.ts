import type { WireRequest } from './types.ts'

/** All three APIs name these alike, where a server reads them at all. */
export function encodeSampling(sampling: WireRequest['sampling']): Record<string, unknown> {
  const { seed, temperature, topP, topK, minP } = sampling
  return { seed, temperature, top_p: topP, top_k: topK, min_p: minP }
}
