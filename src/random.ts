import seedrandom from 'seedrandom'

/** A seeded source of values. The same seed always gives the same sequence. */
export interface Random {
  /** From 0 up to, but not including, 1. */
  float(): number
  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number
  pick<T>(items: readonly T[]): T
  shuffle<T>(items: readonly T[]): T[]
  /** `count` different items. */
  sample<T>(items: readonly T[], count: number): T[]
  /** An opaque id such as `ord_k3x9q2m7`. */
  id(prefix: string): string
}

const ID_CHARACTERS = [...'abcdefghjkmnpqrstuvwxyz23456789']

/** Opens the stream that `key` names. Streams with different keys are independent. */
export function createRandom(...key: (string | number)[]): Random {
  const float = seedrandom.alea(JSON.stringify(key))
  const int = (min: number, max: number): number => min + Math.floor(float() * (max - min + 1))

  function pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError('Cannot pick from an empty list.')
    return items[int(0, items.length - 1)] as T
  }

  function sample<T>(items: readonly T[], count: number): T[] {
    if (count > items.length) {
      throw new RangeError(`Cannot draw ${count} different items from ${items.length}.`)
    }
    const pool = [...items]
    for (let index = 0; index < count; index++) {
      const other = int(index, pool.length - 1)
      ;[pool[index], pool[other]] = [pool[other] as T, pool[index] as T]
    }
    return pool.slice(0, count)
  }

  return {
    float: () => float(),
    int,
    pick,
    sample,
    shuffle: (items) => sample(items, items.length),
    id: (prefix) => `${prefix}_${Array.from({ length: 8 }, () => pick(ID_CHARACTERS)).join('')}`,
  }
}
