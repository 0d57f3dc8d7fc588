import type { PackedReply } from '../run/sections/probabilities.ts'
import { sum } from '../stats/summary.ts'
import { type Position, unpackPositions } from './positions.ts'

/** Keeps the rounding of a nearly certain token from looking like a change in all the others. */
const SMOOTHING = 1e-4
const CERTAIN = 0.999

/**
 * KL(before ‖ after) in nats from two top lists, with one bucket for all other tokens. A token that
 * has left the list gets its share of what is unaccounted for, but no more than the list's last.
 */
function divergence(before: Position['top'], after: Position['top']): number {
  const shared = [...before].filter(([token]) => after.has(token))
  const restBefore = Math.max(0, 1 - sum(shared.map(([, p]) => p)))
  const restAfter = Math.max(0, 1 - sum(shared.map(([token]) => after.get(token) ?? 0)))
  const last = Math.min(...after.values())
  const pairs = [...before].map(([token, p]): [number, number] => [
    p,
    after.get(token) ?? Math.min(last, (p * restAfter) / Math.max(p, restBefore)),
  ])
  const restOf = (side: 0 | 1): number => Math.max(0, 1 - sum(pairs.map((pair) => pair[side])))
  pairs.push([restOf(0), restOf(1)])
  // With `q - p`, which sums to zero, no term is negative even when a list sums to more than 1.
  return sum(
    pairs.map(([p, q]) => (p + SMOOTHING) * Math.log((p + SMOOTHING) / (q + SMOOTHING)) + q - p),
  )
}

/**
 * The KL at each position of two packed replies, up to the first different token: after it they
 * continue different texts. A certain opening, such as a reasoning tag, would only dilute the mean.
 */
export function divergences(before: string, after: string): number[] {
  const others = unpackPositions(after)
  const found: number[] = []
  for (const [at, position] of unpackPositions(before).entries()) {
    const other = others[at]
    if (!other) break
    const same = position.chosen === other.chosen
    const isOpening = found.length === 0 && same && isCertain(position) && isCertain(other)
    if (position.top.size > 0 && other.top.size > 0 && !isOpening) {
      found.push(Math.max(0, divergence(position.top, other.top)))
    }
    if (!same) break
  }
  return found
}

/** Those of all that two servers gave for one prompt. */
export function replyDivergences(before: PackedReply | undefined, after: PackedReply): number[] {
  return [
    ...divergences(before?.positions ?? '', after.positions),
    ...divergences(before?.fixed ?? '', after.fixed ?? ''),
  ]
}

function isCertain({ top }: Position): boolean {
  return Math.max(...top.values()) > CERTAIN
}
