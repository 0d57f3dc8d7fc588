import { defectKinds } from '../gate/defect-kinds.ts'
import { metricValues } from '../gate/judge-case.ts'
import { groupBy } from '../group-by.ts'
import type { CaseResult } from '../run/result.ts'
import { isSlower, measureNoise } from '../stats/worse.ts'

/** The symptom of an answer that is merely worse. Any other names a fault of the server. */
export const LOWER_SCORE = 'lower score'
/** The symptom of a case that judged itself against what it kept. */
export const REGRESSION = 'changed results'

/** The good end, as the measure of every other server. */
export interface GoodEnd {
  triesOf(id: string): readonly CaseResult[]
  /** How a result is worse than the good end's best. `undefined` when it is not. */
  symptomOf(result: CaseResult): string | undefined
}

export function measureBy(results: readonly CaseResult[]): GoodEnd {
  const byId = groupBy(results, ({ id }) => id)
  const triesOf: GoodEnd['triesOf'] = (id) => byId.get(id) ?? []
  return {
    triesOf,
    symptomOf(result) {
      const before = triesOf(result.id).filter(({ score }) => score !== null)
      if (before.length === 0) return undefined
      if (result.regression) return REGRESSION
      if (result.score === null) return result.cause ?? result.outcome
      const best = Math.max(...before.map(({ score }) => score ?? 0))
      if (result.score < best)
        return defectKinds(result).find((kind) => kind === result.cause) ?? LOWER_SCORE
      const known = new Set(before.flatMap(defectKinds))
      // A case that fails anyway may run out of its output budget on one build and not on another.
      const defect = defectKinds(result).find((kind) => !known.has(kind) && kind !== 'truncated')
      return defect ?? worseMetric(result, before)
    },
  }
}

function worseMetric(result: CaseResult, before: readonly CaseResult[]): string | undefined {
  for (const [name, better] of Object.entries(result.watch ?? {})) {
    const [now] = metricValues([result], name)
    const past = metricValues(before, name)
    if (now !== undefined && past.length > 0 && isSlower(now, measureNoise(past), better))
      return `${better === 'higher' ? 'lower' : 'higher'} ${name}`
  }
  return undefined
}

/** Whether a result shows the fault that is followed. `undefined` when another fault hides it. */
export function showsSymptom(
  good: GoodEnd,
  symptom: string,
  result: CaseResult,
): boolean | undefined {
  const own = good.symptomOf(result)
  if (own === symptom || defectKinds(result).includes(symptom)) return own !== undefined
  if (own === undefined) return false
  if (result.outcome === 'pass') return false
  // A model that is damaged goes wrong in many ways.
  return symptom === LOWER_SCORE && result.score !== null ? true : undefined
}
