import { reduceList } from '../shrink/reduce.ts'

export interface CulpritSearch<Item> {
  /** In order. Together they have been seen to cause the failure. */
  candidates: readonly Item[]
  /** Replays these once, and tells whether the failure followed. The answer may be noise. */
  breaks(items: readonly Item[]): Promise<boolean>
  /** A thorough test of a result, with and without it. */
  confirm(items: readonly Item[]): Promise<boolean>
}

/** When a failure needs many cases and no particular one, searching on would only burn time. */
const MAX_TESTS = 48

/** The smallest set found that still causes the failure. `undefined` when none is confirmed. */
export async function findCulprits<Item>(
  search: CulpritSearch<Item>,
): Promise<readonly Item[] | undefined> {
  const { candidates, breaks, confirm } = search

  // One culprit is the usual case, and then one replay rules out half.
  let suspects = candidates
  let smallest = candidates
  while (suspects.length > 1) {
    const middle = Math.ceil(suspects.length / 2)
    const [early, late] = [suspects.slice(0, middle), suspects.slice(middle)]
    if (await breaks(late)) smallest = suspects = late
    else suspects = early
  }
  if (await confirm(suspects)) return suspects

  // Either several must act together, or noise led the halving astray.
  const twice: CulpritSearch<Item>['breaks'] = async (items) =>
    (await breaks(items)) && breaks(items)
  const byMargin: CulpritSearch<Item>['breaks'] = async (items) => {
    let lead = 0
    for (let run = 0; run < 6 && Math.abs(lead) < 2; run++) lead += (await breaks(items)) ? 1 : -1
    return lead >= 0
  }
  const start = smallest !== candidates && (await twice(smallest)) ? smallest : candidates
  if (start === candidates && !(await byMargin(candidates))) return undefined
  for (const [pool, test] of [
    [start, twice],
    [candidates, byMargin],
  ] as const) {
    const found = await reduceList(pool, async (kept) => kept.length > 0 && test(kept), MAX_TESTS)
    if (await confirm(found)) return found
  }
  return undefined
}
