export interface Search<Item> {
  /** In order. Together they have been seen to cause the failure. */
  candidates: readonly Item[]
  /** Replays these once, and tells whether the failure followed. The answer may be noise. */
  breaks(items: readonly Item[]): Promise<boolean>
  /** A thorough test of a result, with and without it. */
  confirm(items: readonly Item[]): Promise<boolean>
}

/** When a failure needs many cases and no particular one, splitting on would only burn time. */
const MAX_SPLITS = 24

/** The smallest set found that still causes the failure. `undefined` when none is confirmed. */
export async function minimise<Item>(search: Search<Item>): Promise<readonly Item[] | undefined> {
  const { candidates, breaks, confirm } = search

  // One culprit is the usual case, and then one replay rules out half.
  let suspects = candidates
  let smallest = candidates
  while (suspects.length > 1) {
    const [early, late] = halve(suspects)
    if (await breaks(late)) smallest = suspects = late
    else suspects = early
  }
  if (await confirm(suspects)) return suspects

  // Either several must act together, or noise led the halving astray.
  const twice: Search<Item>['breaks'] = async (items) => (await breaks(items)) && breaks(items)
  const byMargin: Search<Item>['breaks'] = async (items) => {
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
    const found = await split(pool, test)
    if (await confirm(found)) return found
  }
  return undefined
}

/** Drops whichever half is not needed. When both are, it shrinks each with the other held. */
function split<Item>(
  pool: readonly Item[],
  breaks: Search<Item>['breaks'],
): Promise<readonly Item[]> {
  let splits = 0
  async function shrink(
    before: readonly Item[],
    items: readonly Item[],
    after: readonly Item[],
  ): Promise<readonly Item[]> {
    if (items.length <= 1 || ++splits > MAX_SPLITS) return items
    const [early, late] = halve(items)
    for (const half of [late, early]) {
      if (await breaks([...before, ...half, ...after])) return shrink(before, half, after)
    }
    const first = await shrink(before, early, [...late, ...after])
    return [...first, ...(await shrink([...before, ...first], late, after))]
  }
  return shrink([], pool, [])
}

function halve<Item>(items: readonly Item[]): [Item[], Item[]] {
  const middle = Math.ceil(items.length / 2)
  return [items.slice(0, middle), items.slice(middle)]
}
