/** These keys of an object, in this order. */
export function pick<T, Key extends keyof T>(source: T, keys: readonly Key[]): Pick<T, Key> {
  const picked = {} as Pick<T, Key>
  for (const key of keys) picked[key] = source[key]
  return picked
}
