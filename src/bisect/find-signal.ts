import { groupBy } from '../group-by.ts'
import type { CaseResult } from '../run/result.ts'
import { chanceOfAtLeast } from '../stats/chance-of-at-least.ts'
import { chanceOfWorse, rateOf } from '../stats/worse.ts'
import { type BadEnd, confirmByRepeats, type FoundSignal } from './repeats.ts'
import { countSymptom, type Signal } from './signal.ts'
import { type GoodEnd, LOWER_SCORE, REGRESSION } from './symptoms.ts'

/** How often the good end runs a case that can be repeated. */
export const PASSES = 3

export interface EndDifference extends Partial<FoundSignal> {
  /** Cases that were worse in another way. */
  unfollowed: string[]
}

const MAX_CANDIDATES = 24
const MAX_UNREPEATED = 3
const CHEAP_MS = 60_000

export const idsOf = (cases: readonly { id: string }[]): string[] => [
  ...new Set(cases.map(({ id }) => id)),
]

/** Runs the selection on the bad end, and looks for one fault that the good end does not have. */
export async function findSignal(end: BadEnd): Promise<EndDifference> {
  const { good, round, cases, methodOf } = end
  const tried = new Set<string>()
  let tentative: EndDifference | undefined
  // A fault that comes and goes can miss a pass or two, and a pass is cheaper than a wrong answer.
  for (let pass = 1; pass <= 2 * PASSES; pass++) {
    const again = cases.filter((id) => pass === 1 || methodOf(id) === 'repeated')
    const results = await round(again)
    const keyOf = (result: CaseResult): string => `${good.symptomOf(result)} ${result.id}`
    const worse = results.filter((result) => good.symptomOf(result) && !tried.has(keyOf(result)))
    for (const result of worse) tried.add(keyOf(result))
    const groups = groupBy(worse, (result) => `${methodOf(result.id)} ${good.symptomOf(result)}`)
    for (const group of [...groups.values()].sort((a, b) => rank(good, b) - rank(good, a))) {
      const found = await confirm(end, group, results)
      const unfollowed = idsOf(
        worse.filter((result) => good.symptomOf(result) !== found?.signal.symptom),
      )
      if (found && !found.isTentative) return { ...found, unfollowed }
      if (found && promiseOf(found) > promiseOf(tentative)) tentative = { ...found, unfollowed }
    }
  }
  return tentative ?? { unfollowed: [] }
}

function promiseOf({ signal }: Partial<EndDifference> = {}): number {
  return signal ? 1 - chanceOfWorse(signal) : 0
}

/** A defect that many cases show says most, and a worse answer least. */
function rank(good: GoodEnd, group: readonly CaseResult[]): number {
  const symptom = good.symptomOf(group[0] as CaseResult)
  if (symptom === REGRESSION) return 2.5
  return symptom === LOWER_SCORE || symptom === 'truncated' ? 0 : group.length
}

async function confirm(
  end: BadEnd,
  group: readonly CaseResult[],
  all: readonly CaseResult[],
): Promise<FoundSignal | undefined> {
  const { good, round, methodOf } = end
  const first = group[0] as CaseResult
  const symptom = good.symptomOf(first) ?? ''
  const before = (ids: readonly string[]) => countSymptom(good, symptom, ids.flatMap(good.triesOf))
  const cheapest = group
    .filter(({ id }) => rateOf(before([id])) < 1)
    .sort((a, b) => (a.totals.promptTokens ?? 0) - (b.totals.promptTokens ?? 0))
  if (cheapest.length === 0) return undefined
  const unrepeated = (method: Signal['method'], results: CaseResult[]) => {
    const cases = idsOf(results)
    const after = countSymptom(good, symptom, results)
    return { signal: { cases, symptom, method, inOrder: false, before: before(cases), after } }
  }

  const method = methodOf(first.id)
  if (method === 'majority' && rank(good, group) === 0) {
    const better = all.filter(
      ({ id, score }) =>
        methodOf(id) === method && (score ?? 0) > (good.triesOf(id)[0]?.score ?? 1),
    )
    const flips = Array<number>(group.length + better.length).fill(0.5)
    const isLoss = chanceOfAtLeast(group.length, flips) <= 0.01
    return isLoss ? unrepeated(method, cheapest.slice(0, MAX_CANDIDATES)) : undefined
  }
  if (method !== 'repeated') {
    const picked = cheapest.slice(0, MAX_UNREPEATED)
    const isSure = symptom === REGRESSION || picked.some(({ durationMs }) => durationMs > CHEAP_MS)
    const found = unrepeated('once', isSure ? picked : await round(idsOf(picked)))
    return found.signal.after.bad > 0 ? found : undefined
  }

  return confirmByRepeats(end, idsOf(cheapest), symptom, all)
}
