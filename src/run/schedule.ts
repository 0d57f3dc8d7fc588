interface ScheduleOptions<Item, Result> {
  items: readonly Item[]
  /** How many may be in flight. Items with different limits never overlap. */
  limitOf(item: Item): number
  run(item: Item): Promise<Result>
}

/**
 * Gives the result of each item on demand, in order. Where the limit is above one it runs ahead of
 * the demand, so the server sees a steady load although the tests that report it go one by one.
 */
export function schedule<Item, Result>(
  options: ScheduleOptions<Item, Result>,
): (index: number) => Promise<Result> {
  const { items, limitOf, run } = options
  const started = new Map<number, Promise<Result>>()
  const running = new Set<Promise<unknown>>()
  let next = 0
  let demanded = -1
  let currentLimit = 0

  function startWhatFits(): void {
    for (let item = items[next]; item !== undefined; item = items[next]) {
      const limit = limitOf(item)
      const hasRoom = running.size === 0 || (limit === currentLimit && running.size < limit)
      if (!hasRoom || (limit === 1 && next > demanded)) return
      currentLimit = limit
      const result = run(item)
      const settled: Promise<unknown> = result.then(
        () => {
          running.delete(settled)
          startWhatFits()
        },
        // A rejection ends the looking ahead, and reaches whoever asks for this result.
        () => running.delete(settled),
      )
      running.add(settled)
      started.set(next++, result)
    }
  }

  return async (index) => {
    demanded = Math.max(demanded, index)
    for (startWhatFits(); next <= index; startWhatFits()) await Promise.race(running)
    const result = started.get(index)
    started.delete(index)
    if (!result) throw new RangeError(`Item ${index} has no result to give.`)
    return result
  }
}
