import type { Random } from '../../../src/index.ts'

const PROJECTS = 'Juniper Basalt Marlin Cobalt Sequoia Tundra Osprey Garnet Fennel Zephyr'.split(
  ' ',
)
const FIRMS = 'Halvorsen Pemberton Castellane Yardley Thornquist Ashgrove Delacroix Morland'.split(
  ' ',
)

export function pickProject(random: Random): string {
  return random.pick(PROJECTS)
}

export function pickFirm(random: Random): string {
  return random.pick(FIRMS)
}

/** A reference such as `INV-48213`. */
export function drawCode(random: Random, prefix: string): string {
  return `${prefix}-${random.int(10_000, 99_999)}`
}

/** A working day in the week after the fixed date. */
export function drawDate(random: Random): string {
  return `2026-04-${random.int(20, 24)}`
}

/** An afternoon time, as HH:MM. */
export function drawTime(random: Random): string {
  return `${random.int(13, 16)}:${random.pick([15, 30, 45])}`
}

/** A tuple of `Count` items. */
type Draw<T, Count, Items extends T[] = []> = Items['length'] extends Count
  ? Items
  : Draw<T, Count, [...Items, T]>

/** Numbers from `min` to `max`, no two of them the same. */
export function drawNumbers<const Count extends number>(
  random: Random,
  count: Count,
  min: number,
  max: number,
): Draw<number, Count> {
  const numbers = new Set<number>()
  while (numbers.size < count) numbers.add(random.int(min, max))
  return [...numbers] as Draw<number, Count>
}
