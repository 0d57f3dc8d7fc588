import { groupBy } from '../group-by.ts'
import type { Pace } from '../server/measure-pace.ts'
import { reserveOf } from '../server/window.ts'
import type { Settings } from '../settings/schema.ts'
import { sum } from '../stats/summary.ts'
import type { Case } from './case.ts'
import { runsSerially } from './execute/executor.ts'
import { prefixKeyOf } from './execute/prefix-turns.ts'

/** The prompt of a case that states no size, and what any case adds to a cached prefix. */
const [USUAL_TOKENS, OWN_TOKENS] = [300, 100]
/** A cache holds whole blocks, so the end of a repeated prompt is computed again. */
const [REPEAT_TOKENS, LARGE_BLOCK_TOKENS] = [10, 1000]
/** Filler ends at a block, which leaves only a case's own turns. */
const ALIGNED_TOKENS = 200
/** The output of a case that states none: one short answer. */
const USUAL_OUTPUT = { tokens: 60, thoughts: 1 }
/** Attention makes prefill about half as fast by this depth. */
const HALF_SPEED_DEPTH = 72_000
/** Only the server knows its window. */
export const ASSUMED_WINDOW = 131_072

interface PromptCost {
  size: number
  uncached: number
  /** The requests that send a prompt which the cache has seen. */
  repeats: number
  /** What each of those prefills again where blocks are large. */
  tail: number
}

function promptCosts(
  cases: readonly Case[],
  cache: Settings['cache'],
  window: number,
): PromptCost[] {
  const usable = window - reserveOf(window)
  const longest = new Map<string, number>()
  return cases.map((testCase) => {
    const { trial, prefill, length, pressure } = testCase
    const { tokens = length ?? USUAL_TOKENS, own = OWN_TOKENS, requests = 1 } = prefill ?? {}
    const size = Math.max(
      prefill?.prefix ? Math.min(window, tokens) : tokens,
      (pressure ?? 0) * usable,
    )
    if (cache === 'cold') return { size, uncached: size * requests, repeats: 0, tail: 0 }
    const prefix = prefixKeyOf(testCase)
    const cached = longest.get(prefix) ?? 0
    longest.set(prefix, Math.max(cached, size))
    const least = Math.min(size, trial > 1 ? REPEAT_TOKENS * requests : own)
    const tail = pressure ? ALIGNED_TOKENS : Math.min(size, LARGE_BLOCK_TOKENS)
    const repeats = requests - (cached ? 0 : 1)
    return { size, uncached: Math.max(size - cached, least), repeats, tail }
  })
}

/** Roughly the prompt tokens that a server with a prefix cache computes for these cases. */
export function estimatePrefill(
  cases: readonly Case[],
  cache: Settings['cache'],
  window: number,
): number {
  return sum(promptCosts(cases, cache, window).map(({ uncached }) => uncached))
}

/** Roughly how long these cases take, when they pass, on a server of this pace. */
export function estimateSeconds(
  cases: readonly Case[],
  settings: Settings,
  window: number,
  pace: Pace,
): number {
  const { cache, noThink, update } = settings
  const timesOf = (testCase?: Case): number => (update && testCase?.timesInRecording) || 1
  const reading = promptCosts(cases, cache, window).map(({ size, uncached, repeats, tail }, at) => {
    const again = repeats * pace.repeatShare * tail
    const slowing = (depth: number): number => 1 + Math.max(0, depth) / HALF_SPEED_DEPTH
    const tokens = uncached * slowing(size - uncached / 2) + again * slowing(size)
    return (timesOf(cases[at]) * tokens) / pace.prefill
  })
  const written = (some: readonly Case[]): number =>
    sum(
      some.map((testCase) => {
        const { tokens, thoughts = 0 } = testCase.output ?? USUAL_OUTPUT
        return timesOf(testCase) * (tokens + (noThink ? 0 : thoughts * pace.thought))
      }),
    )
  const isSerial = runsSerially(settings)
  const together = cases.filter(({ alone }) => !alone && !isSerial)
  const chains = groupBy(together, ({ id, suite, sequence }) => (sequence ? suite + sequence : id))
  // No batch ends before its longest chain of requests does.
  const longest = [...chains.values()].reduce((most, chain) => Math.max(most, written(chain)), 0)
  const batched = Math.max(written(together) / pace.batch, longest / pace.alone)
  return sum(reading) + batched + (written(cases) - written(together)) / pace.alone
}
