/**
 * The fewest items found for which `holds` is true, as it is for all of them. It drops ever smaller
 * ranges, so k needed items among n cost about 2k log(n/k) tests. `holds` is taken at its word, and
 * asked at most `maxTests` times.
 */
export async function reduceList<Item>(
  items: readonly Item[],
  holds: (kept: Item[]) => Promise<boolean>,
  maxTests = Number.POSITIVE_INFINITY,
): Promise<Item[]> {
  let tests = 0
  let kept = [...items.keys()]
  const itemsAt = (indexes: number[]): Item[] => indexes.map((index) => items[index] as Item)

  async function drop(from: number, to: number, isNeeded: boolean): Promise<boolean> {
    const rest = kept.filter((index) => index < from || index >= to)
    if (!isNeeded && ++tests <= maxTests && (await holds(itemsAt(rest)))) {
      kept = rest
      return true
    }
    if (to - from > 1) {
      const middle = Math.floor((from + to) / 2)
      // When one half could go, what is needed is in the other.
      await drop(middle, to, await drop(from, middle, false))
    }
    return false
  }

  if (items.length > 0) await drop(0, items.length, false)
  return itemsAt(kept)
}

/**
 * The shortest stretch of `text` found for which `holds` is true, and never an empty one. Each end
 * is searched until it is known to within `slack` of the length that is left.
 */
export async function reduceText(
  text: string,
  holds: (kept: string) => Promise<boolean>,
  slack = 0,
): Promise<string> {
  const start = await shortest(text, holds, slack, (all, count) => all.slice(0, count))
  return reduceEnd(start, holds, slack)
}

/** The shortest end of `text` found for which `holds` is true, and never an empty one. */
export function reduceEnd(
  text: string,
  holds: (kept: string) => Promise<boolean>,
  slack = 0,
): Promise<string> {
  return shortest(text, holds, slack, (all, count) => all.slice(-count))
}

async function shortest(
  text: string,
  holds: (kept: string) => Promise<boolean>,
  slack: number,
  take: (characters: string[], count: number) => string[],
): Promise<string> {
  const characters = [...text]
  let [tooFew, enough] = [0, characters.length]
  // Most texts do not matter at all, and one test shows that.
  for (let count = 1; enough - tooFew > Math.max(1, enough * slack); ) {
    if (await holds(take(characters, count).join(''))) enough = count
    else tooFew = count
    count = Math.ceil((tooFew + enough) / 2)
  }
  return take(characters, enough).join('')
}
