import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import { isPrivate } from '../run/published.ts'
import type { RunRecord } from '../run/record.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import type { JournalledTry } from './kept-data.ts'

/**
 * What the model said in the best trial of each case of `next`. The cases that `stays` names keep
 * what the old baseline has, so that a reply in other words is no change to the file.
 */
export function repliesToKeep(
  next: Baseline,
  tries: readonly JournalledTry[],
  old: Baseline | undefined,
  stays: (id: string) => boolean,
): Baseline['said'] {
  const scored = tries.filter(
    ({ result, said }) => result.score !== null && said?.length && !isPrivate(result),
  )
  const byCase = groupBy(scored, ({ result }) => untrialledId(result.id))
  const before = new Map(Object.entries(old?.said ?? {}))
  const entries = Object.keys(next.cases).flatMap((id) => {
    const [best] = (byCase.get(id) ?? []).toSorted(
      ({ result: a }, { result: b }) => (b.score ?? 0) - (a.score ?? 0) || a.trial - b.trial,
    )
    const said = (stays(id) && before.get(id)) || best?.said
    return said ? [[id, said]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** The baseline's replies in the cases that have now gone wrong, for the reports to set beside them. */
export function repliesOfBaseline(
  { cases, reruns = [] }: RunRecord,
  { baseline, referenceOf }: BaselineLookup,
  regressed: ReadonlyMap<string, unknown>,
): Baseline['said'] {
  const said = new Map(Object.entries(baseline.said ?? {}))
  const entries = [...cases, ...reruns].flatMap((result) => {
    const id = untrialledId(result.id)
    const isRed = (result.outcome !== 'pass' && !result.untried) || regressed.has(result.id)
    const reference = isRed && said.has(id) && referenceOf(result)
    return typeof reference === 'object' && !reference.revised ? [[id, said.get(id)]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
