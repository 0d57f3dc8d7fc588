/** Computes each key once. A failure is forgotten, so one bad moment does not spoil later cases. */
export function createMemo<V>(): (key: string, compute: () => Promise<V>) => Promise<V> {
  const known = new Map<string, Promise<V>>()
  return (key, compute) => {
    let value = known.get(key)
    if (!value) {
      value = compute()
      known.set(key, value)
      value.catch(() => known.delete(key))
    }
    return value
  }
}
