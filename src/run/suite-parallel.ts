import type { Settings } from '../settings/schema.ts'

/** The limit for the shortest named length that holds this one, or else the suite's own. */
export function suiteWidthOf(
  { suiteParallel = {} }: Settings,
  suite: string,
  length = Number.POSITIVE_INFINITY,
): number | undefined {
  const holding = Object.keys(suiteParallel)
    .filter((scope) => scope.startsWith(`${suite}:`))
    .map((scope) => Number(scope.slice(suite.length + 1)))
    .filter((upTo) => upTo >= length)
  return suiteParallel[holding.length > 0 ? `${suite}:${Math.min(...holding)}` : suite]
}
