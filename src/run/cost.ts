import type { Spent } from '../client/traffic.ts'

/** In a full batch on a DGX Spark, a generated token takes as long as about 28 of a prompt. */
const PROMPT_TOKENS_PER_TOKEN = 28

/** The GPU's time for some requests, in generated tokens. */
export function costOf({ generatedTokens, uncachedTokens }: Omit<Spent, 'requests'>): number {
  return generatedTokens + uncachedTokens / PROMPT_TOKENS_PER_TOKEN
}
