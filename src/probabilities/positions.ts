import { createHash } from 'node:crypto'
import type { TokenLogprobs } from '../client/types.ts'

/** One generated token. `top` is empty where the server gave no real probabilities. */
export interface Position {
  chosen: string
  top: Map<string, number>
}

export const ALTERNATIVES = 10
const ID_LENGTH = 4
const UNITS_PER_NAT = 10_000
/** Engines write a probability of zero as -9999, or as the lowest float. */
export const LOWEST_LOGPROB = -1000

/** Tokens are kept as hashes, so that the size of a baseline does not depend on the script. */
function idOf(token: string): string {
  return createHash('sha256').update(token).digest('base64url').slice(0, ID_LENGTH)
}

/** Under speculation, engines fill in a logprob of 0 and no alternatives, or 0 for all of them. */
export function realAlternatives({ top }: TokenLogprobs): { token: string; logprob: number }[] {
  const real = top.flatMap(({ token, logprob }) =>
    logprob !== null && logprob > LOWEST_LOGPROB ? { token, logprob } : [],
  )
  return real.length < 2 || real.filter(({ logprob }) => logprob >= 0).length > 1 ? [] : real
}

/** Positions are parted by spaces. Each is the chosen token, then every alternative with its logprob. */
export function packPositions(tokens: readonly TokenLogprobs[]): string {
  const pack = (entry: TokenLogprobs): string[] =>
    realAlternatives(entry)
      .sort((a, b) => b.logprob - a.logprob)
      .slice(0, ALTERNATIVES)
      .map(({ token, logprob }) => idOf(token) + Math.round(Math.max(0, -logprob) * UNITS_PER_NAT))
  return tokens.map((entry) => [idOf(entry.token), ...pack(entry)].join(',')).join(' ')
}

export function unpackPositions(packed: string): Position[] {
  return (packed.match(/\S+/g) ?? []).map((text) => {
    const [chosen = '', ...entries] = text.split(',')
    const top = new Map<string, number>()
    for (const entry of entries) {
      const id = entry.slice(0, ID_LENGTH)
      const probability = Math.exp(-Math.abs(Number(entry.slice(ID_LENGTH))) / UNITS_PER_NAT)
      // Tokens that end inside a character can share one text.
      if (probability > 0) top.set(id, (top.get(id) ?? 0) + probability)
    }
    return { chosen, top }
  })
}
