import { UsageError } from '../../errors.ts'
import { didNotPass } from '../../isolate/experiment.ts'
import { looseId, untrialledId } from '../../run/case-id.ts'
import type { RunRecord } from '../../run/record.ts'
import type { CaseResult } from '../../run/result.ts'
import { listSome } from '../../text/list-some.ts'
import { didYouMean } from '../../text/nearest.ts'

/** The results that a typed id stands for, in order. It may leave out the suite, level or trial. */
export function findCases(record: RunRecord, typed: string): CaseResult[] {
  const [, name = '', level, percent, trial] =
    /^(.*?)(?:@(\d*\.?\d+)(%)?)?(?:#(\d+))?$/s.exec(typed) ?? []
  const pressure = level && Number((Number(level) / (percent ? 100 : 1)).toFixed(4))
  const isNamed = ({ suite, scenario }: CaseResult): boolean =>
    [name, name.startsWith(`${suite}/`) ? name.slice(suite.length + 1) : name].some(
      (spelling) => looseId(spelling) === looseId(scenario),
    )
  const exact = record.cases.filter(({ id }) => id === typed || untrialledId(id) === typed)
  const found =
    exact.length > 0
      ? exact
      : record.cases
          .filter(isNamed)
          .filter((result) => !level || result.pressure === pressure)
          .filter((result) => !trial || result.trial === Number(trial))
  if (found.length > 0) return found
  const ids = record.cases.map(({ id }) => id)
  const hint = didYouMean(typed, ids) || (ids[0] ? ` Its ids look like ${ids[0]}.` : '')
  throw new UsageError(`The run ${record.id} has no case ${typed}.${hint}`)
}

/** Those of them that did not pass. With `reruns`, also a case that failed only when it ran again. */
export function findFailures(
  record: RunRecord,
  typed: string,
  reruns: readonly CaseResult[] = [],
): [CaseResult, ...CaseResult[]] {
  const matches = findCases(record, typed)
  const again = reruns.filter(({ id }) => matches.some((match) => match.id === id))
  const [first, ...rest] = [...matches, ...again].filter(didNotPass)
  if (first) return [first, ...rest]
  const red = [...new Set(record.cases.filter(didNotPass).map(({ id }) => id))]
  const hint = red.length > 0 ? `These did: ${listSome(red)}.` : 'No case did.'
  throw new UsageError(`${typed} did not fail in the run ${record.id}. ${hint}`)
}
