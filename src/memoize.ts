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

/** What the parts of one run remember. It is passed along with the run's plan and its server. */
export type RunState = Map<object, unknown>

/** Gives one value for each run, which it makes when first asked. */
export function perRun<Owner extends { state?: RunState }, T>(
  create: (owner: Owner) => T,
): (owner: Owner) => T {
  return (owner) => {
    const { state = new Map() } = owner
    if (!state.has(create)) state.set(create, create(owner))
    return state.get(create) as T
  }
}
