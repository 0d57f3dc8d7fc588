import { isRecord } from '../json.ts'

export type Body = Record<string, unknown>
export type Path = readonly (string | number)[]
/** Places in a body that can only go together, such as a call and its result. */
export type PathGroup = readonly Path[]

/** A copy without these places. What they do not touch is shared. */
export function without<Value>(value: Value, paths: readonly Path[]): Value {
  if (paths.length === 0) return value
  const below = new Map<string | number | undefined, Path[]>()
  for (const [key, ...rest] of paths) below.set(key, [...(below.get(key) ?? []), rest])
  const keep = ([key, child]: [string | number, unknown]): [string | number, unknown][] => {
    const inside = below.get(key) ?? []
    return inside.some((path) => path.length === 0) ? [] : [[key, without(child, inside)]]
  }
  if (Array.isArray(value)) {
    return [...value.entries()].flatMap(keep).map(([, child]) => child) as Value
  }
  return isRecord(value)
    ? (Object.fromEntries(Object.entries(value).flatMap(keep)) as Value)
    : value
}

/** A copy with another value at one place. */
export function withValue<Value>(value: Value, [key, ...rest]: Path, put: unknown): Value {
  if (key === undefined) return put as Value
  if (Array.isArray(value)) {
    return value.map((child, index) =>
      index === key ? withValue(child, rest, put) : child,
    ) as Value
  }
  return { ...value, [key]: withValue((value as Body)[key], rest, put) }
}

/** Every value inside another, parents first. */
export function* walk(value: unknown, path: Path = []): Generator<[Path, unknown]> {
  yield [path, value]
  if (typeof value !== 'object' || value === null) return
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield* walk(child, [...path, key])
  }
}
