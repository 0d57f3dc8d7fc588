import { groupBy } from '../group-by.ts'
import type { Case } from './case.ts'
import { untrialledId } from './case-id.ts'

/**
 * Cuts a plan into `count` stretches. Neighbours stay together, since they share a cached prefix,
 * and so do a case's trials, which are judged together.
 */
export function sliceCases(cases: readonly Case[], count: number): Case[][] {
  const keys = [...groupBy(cases, ({ id }) => untrialledId(id)).keys()]
  const sliceOf = new Map(keys.map((key, at) => [key, Math.floor((at * count) / keys.length)]))
  const slices = groupBy(cases, ({ id }) => sliceOf.get(untrialledId(id)))
  return Array.from({ length: count }, (_, at) => slices.get(at) ?? [])
}
