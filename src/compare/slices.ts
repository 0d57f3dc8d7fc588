import { groupBy } from '../group-by.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { traitsOf } from '../settings/suite-registry.ts'

/** A part of a suite that gets a score of its own: a row of the matrix. */
export type Slice = { suite: string } & (
  | { by: 'suite'; value: null }
  | { by: 'category'; value: string }
  | { by: 'length' | 'pressure'; value: number }
)

export function isInSlice(result: CaseResult, slice: Slice): boolean {
  return result.suite === slice.suite && (slice.by === 'suite' || result[slice.by] === slice.value)
}

/** Each suite, followed by its lengths, levels and categories where it has several. */
export function slicesOf(records: readonly RunRecord[]): Slice[] {
  const results = records.flatMap(({ cases }) => cases)
  return [...groupBy(results, ({ suite }) => suite)].flatMap(([suite, cases]): Slice[] => {
    const whole: Slice = { suite, by: 'suite', value: null }
    // Its cases are told apart by their speed, which has a table of its own.
    if (records.some((record) => traitsOf(suite, record).timed)) return [whole]
    const several = <T>(values: (T | null | undefined)[]): T[] => {
      const distinct = [...new Set(values)]
      return distinct.length > 1 ? distinct.flatMap((value) => value ?? []) : []
    }
    const numeric = (['length', 'pressure'] as const).flatMap((by) =>
      several(cases.map((result) => result[by]))
        .sort((a, b) => a - b)
        .map((value): Slice => ({ suite, by, value })),
    )
    const categories = several(cases.map(({ category }) => category))
      .sort(compareCategories)
      .map((value): Slice => ({ suite, by: 'category', value }))
    return [whole, ...numeric, ...categories]
  })
}

/** The built-in letters first, then names. */
export function compareCategories(a: string, b: string): number {
  return Number(a.length > 1) - Number(b.length > 1) || a.localeCompare(b, 'en', { numeric: true })
}
