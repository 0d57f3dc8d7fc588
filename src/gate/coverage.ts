import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import { firstLine } from '../run/findings.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import type { Gate } from '../run/sections/gate.ts'
import { presetOmits } from '../settings/preset-registry.ts'
import { plural, shorten } from '../text/format.ts'
import { listSome } from '../text/list-some.ts'
import type { BaselineLookup } from './baseline-lookup.ts'

type Lists = Pick<Gate, 'revised' | 'added' | 'leftOut'>

interface Coverage {
  lists: Lists
  /** How the run as a whole is not the one that the baseline describes. */
  doubts: string[]
  /** The suites that have no score in the baseline either. */
  skippedSuites: string[]
}

/** How a run's cases differ from its baseline's. `filtered` says that it was narrowed by hand. */
export function findCoverage(
  record: RunRecord,
  lookup: BaselineLookup,
  filtered: boolean,
): Coverage {
  const { baseline, mismatch } = lookup
  const suiteOf = ([id]: [string, unknown]): string => id.slice(0, id.indexOf('/'))
  const skippedSuites = [...groupBy(Object.entries(baseline.cases), suiteOf)]
    .filter(([, cases]) => cases.every(([, { scores }]) => scores.length === 0))
    .map(([suite]) => suite)
  if (mismatch) {
    const doubt = `${mismatch} Use its settings, or record it again with --update.`
    return { lists: {}, doubts: [doubt], skippedSuites }
  }

  const having = (mark: 'revised' | 'added'): string[] | undefined => {
    const marked = record.cases.filter((result) => {
      const reference = lookup.referenceOf(result)
      return typeof reference === 'object' && reference[mark]
    })
    return marked.length > 0 ? [...new Set(marked.map(({ id }) => untrialledId(id)))] : undefined
  }
  const lists: Lists = { revised: having('revised'), added: having('added') }
  const selected = new Set(
    [...record.cases.map(({ id }) => id), ...record.missing].map(untrialledId),
  )
  const known = Object.keys(baseline.cases)
  const absent = record.shard ? [] : known.filter((id) => !selected.has(id))
  const isOmitted = (id: string): boolean => {
    const [suite = '', ...scenario] = id.split('/')
    return presetOmits(record.settings, { suite, scenario: scenario.join('/') })
  }
  const lacking = absent.filter((id) => !isOmitted(id))
  const doubts: string[] = []
  if (!record.shard && absent.length === known.length) {
    doubts.push(
      'None of the selected cases is in the baseline. Name another, or record this selection with --update.',
    )
  } else if (absent.length > 0 && (filtered || lacking.length === 0)) {
    lists.leftOut = absent
  } else if (absent.length > 0) {
    doubts.push(
      `The run leaves out ${plural(lacking.length, 'case')} of the baseline: ${listSome(lacking)}. ` +
        'Select them too, or record this selection with --update.',
    )
  }
  return { lists, doubts, skippedSuites }
}

export function describeCoverage({ leftOut, revised, added }: Lists): string[] {
  const counted = (ids: string[], what: string): string =>
    `${plural(ids.length, 'case')} ${what}: ${listSome(ids)}.`
  return [
    leftOut && `This run is partial. It leaves out ${counted(leftOut, 'of the baseline')}`,
    revised && counted(revised, 'changed revision since the baseline'),
    added && counted(added, `${added.length === 1 ? 'is' : 'are'} new, and not in the baseline`),
  ].filter((sentence) => sentence !== undefined)
}

export function describeUntried({ cases }: RunRecord): string[] {
  const untried = cases.filter(({ untried }) => untried)
  if (untried.length === 0) return []
  const bySuite = [...groupBy(untried, ({ suite }) => suite)]
  const counts = bySuite.map(([suite, { length }]) => `${length} of ${suite}`).join(', ')
  return [
    `That settled the verdict, so these cases were left untried: ${counts}. To run them, repeat the run with --resume, or with TOOL_EVAL_RESUME=1 under Vitest.`,
  ]
}

const MAX_REASONS = 5

/** One sentence for each reason to skip. When there are many, a suite's rarer ones are only counted. */
export function describeUntested({ cases }: RunRecord): string[] {
  const skipped = cases.filter(({ outcome }) => outcome === 'skipped')
  const whyOf = ({ message }: CaseResult): string => shorten(firstLine(message), 300)
  const byReason = (results: CaseResult[]): CaseResult[][] =>
    [...groupBy(results, whyOf).values()].sort((a, b) => b.length - a.length)
  const idsOf = (results: CaseResult[]): string[] => [
    ...new Set(results.map(({ id }) => untrialledId(id))),
  ]
  function describe([results = [], ...rarer]: CaseResult[][]): string {
    const first = results[0] as CaseResult
    const ofSuite = idsOf(cases.filter(({ suite }) => suite === first.suite))
    const isWhole = ofSuite.length > 1 && ofSuite.join() === idsOf(results).join()
    const more = rarer.length > 0 ? ` For other reasons: ${listSome(idsOf(rarer.flat()))}.` : ''
    return `Not tested: ${isWhole ? first.suite : listSome(idsOf(results))}: ${whyOf(first)}${more}`
  }
  const reasons = byReason(skipped)
  const sentences =
    reasons.length <= MAX_REASONS
      ? reasons.map((results) => describe([results]))
      : [...groupBy(skipped, ({ suite }) => suite).values()].map((own) => describe(byReason(own)))
  const gaps = [...new Set(cases.flatMap(({ uncovered = [] }) => uncovered))]
  return gaps.length > 0 ? [...sentences, `Not covered: ${gaps.join('; ')}.`] : sentences
}
