import { groupBy } from '../group-by.ts'
import { createRandom } from '../random.ts'
import { sum } from '../stats/summary.ts'
import type { CaseSpec } from './case.ts'

/**
 * Takes `limit` cases, as evenly as their categories, lengths and levels allow, and keeps their
 * order. A larger limit keeps every case of a smaller one.
 */
export function sampleEvenly<T extends CaseSpec>(specs: T[], limit: number, seed: number): T[] {
  if (specs.length <= limit) return [...specs]
  const cells = groupBy(
    specs,
    ({ category, length, pressure }) => `${category} ${length} ${pressure}`,
  )
  const random = createRandom(seed, 'limit')
  const ranked = spread(random.shuffle([...cells.values()])).flatMap((cell, column) =>
    random.shuffle(cell).map((spec, row) => ({ spec, rank: row * cells.size + column })),
  )
  const chosen = new Set(
    ranked
      .sort((a, b) => a.rank - b.rank)
      .slice(0, limit)
      .map(({ spec }) => spec),
  )
  return specs.filter((spec) => chosen.has(spec))
}

/** Orders cells so that any first few of them span the categories and the lengths alike. */
function spread<T extends CaseSpec>(cells: T[][]): T[][] {
  const uses = new Map<string, number>()
  const keysOf = ([spec]: CaseSpec[]): string[] => [
    `category ${spec?.category}`,
    `size ${spec?.length} ${spec?.pressure}`,
  ]
  const load = (cell: T[]): number => sum(keysOf(cell).map((key) => uses.get(key) ?? 0))
  const left = new Set(cells)
  return cells.map(() => {
    const next = [...left].reduce((best, cell) => (load(cell) < load(best) ? cell : best))
    left.delete(next)
    for (const key of keysOf(next)) uses.set(key, (uses.get(key) ?? 0) + 1)
    return next
  })
}
