import type { TokenLogprobs } from '../client/types.ts'
import { digest } from '../digest.ts'
import { createRandom, type Random } from '../random.ts'
import { sum } from '../stats/summary.ts'
import type { Segment } from './prompt.ts'

/** More than a request may ask for, so that a top list leaves some mass out. */
const VOCABULARY = 24

function normalise(logits: readonly number[]): number[] {
  const total = Math.log(sum(logits.map(Math.exp)))
  return logits.map((logit) => logit - total)
}

/** The same tokens with other logprobs. The chosen one is first in `top`. */
export function withLogprobs(position: TokenLogprobs, values: readonly number[]): TokenLogprobs {
  const top = position.top.map(({ token }, at) => ({ token, logprob: values[at] ?? null }))
  return { token: position.token, logprob: values[0] ?? null, top }
}

/**
 * Each token's distribution depends on the text before it and nothing else, as a model's does.
 * `begun` is the part of the reply that the request already held.
 */
export function logprobsOf(
  prompt: readonly Segment[],
  begun: string,
  tokens: readonly string[],
): TokenLogprobs[] {
  const context = digest(prompt.map(({ text }) => text))
  let before = begun
  return tokens.map((token) => {
    const random = createRandom(context, digest(before))
    before += token
    let logit = 0
    const logits = Array.from({ length: VOCABULARY }, (_, rank) => {
      if (rank > 0) logit -= (0.1 + 3 * random.float()) / rank ** 0.7
      return logit
    })
    const top = logits.map((_, rank) => ({
      token: rank === 0 ? token : ` w${rank}.${random.int(0, 999)}`,
      logprob: null,
    }))
    return withLogprobs({ token, logprob: null, top }, normalise(logits))
  })
}

/** Adds normal noise to the logits, so that the expected KL is `kl`, to second order. */
export function perturb(position: TokenLogprobs, kl: number, random: Random): TokenLogprobs {
  const logits = position.top.map(({ logprob }) => logprob ?? Number.NaN)
  const spread = Math.sqrt((2 * kl) / (1 - sum(logits.map((logit) => Math.exp(2 * logit)))))
  return withLogprobs(position, normalise(logits.map((logit) => logit + spread * normal(random))))
}

/** Box and Muller's transform. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.float())) * Math.cos(2 * Math.PI * random.float())
}
