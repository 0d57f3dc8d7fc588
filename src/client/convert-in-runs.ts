const RUN_LENGTH = 32

/**
 * Converts a long list in runs, and remembers the result for a run of the very same objects. A sweep
 * sends one megabyte of filler hundreds of times. Items that `isFixed` accepts must never change.
 */
export function convertInRuns<Item, Result>(
  convert: (run: Item[]) => Result,
  isFixed: (item: Item) => unknown = () => true,
): (items: readonly Item[]) => Result[] {
  const known = new WeakMap<object, { run: Item[]; result: Result }>()
  return (items) => {
    const results: Result[] = []
    for (let start = 0; start < items.length; start += RUN_LENGTH) {
      const key: object = Object(items[start])
      const found = known.get(key)
      if (found && holdsAt(start, items, found.run)) {
        results.push(found.result)
        continue
      }
      const run = items.slice(start, start + RUN_LENGTH)
      const result = convert(run)
      if (run.length === RUN_LENGTH && run.every(isFixed)) known.set(key, { run, result })
      results.push(result)
    }
    return results
  }
}

function holdsAt<Item>(start: number, items: readonly Item[], run: readonly Item[]): boolean {
  for (let at = 0; at < run.length; at++) if (run[at] !== items[start + at]) return false
  return true
}
