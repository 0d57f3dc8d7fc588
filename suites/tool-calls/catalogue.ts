import { looseId } from '../../src/run/case-id.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'

/** Each set holds the scenarios up to its `last` number, and loads only when it is selected. */
const SETS = {
  core: { last: 15, load: () => import('./sets/core.ts') },
  standard: { last: 69, load: () => import('./sets/standard.ts') },
  hard: { last: 104, load: () => import('./sets/hard.ts') },
}

/** Raise it when a change to the matchers, or to a mock that many share, could alter any verdict. */
const SHARED_REVISIONS = 1

export type SetName = keyof typeof SETS
export const SET_NAMES = Object.keys(SETS) as SetName[]

const numberOf = (id: string): number => Number(/^tc-([1-9]\d*)$/.exec(looseId(id))?.[1])

/** The set that holds this id, if it is a built-in one. */
export function setOf(id: string): SetName | undefined {
  return SET_NAMES.find((name) => numberOf(id) <= SETS[name].last)
}

/** The built-in scenarios of these sets, in order. */
export async function loadCatalogue(sets: readonly SetName[] = SET_NAMES): Promise<Scenario[]> {
  const modules = await Promise.all(sets.map((name) => SETS[name].load()))
  return modules
    .flatMap((module): Scenario[] => Object.values(module))
    .map((own) => ({ mayAsk: true, ...own, revision: (own.revision ?? 1) + SHARED_REVISIONS }))
    .sort((a, b) => numberOf(a.id) - numberOf(b.id))
}
