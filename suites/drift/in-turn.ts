export const upTo = (length: number): number[] => Array.from({ length }, (_, at) => at)

/** One request at a time, since a batch has numerics of its own. */
export async function inTurn<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = []
  for (const item of items) results.push(await work(item))
  return results
}
