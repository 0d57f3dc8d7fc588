import type { AcceptedRun } from '../../src/gate/accept-run.ts'
import { describeSinceFirst, sinceFirst } from '../../src/gate/first-baseline.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { Change } from '../../src/run/sections/gate.ts'
import { describeChange as describeSpeed } from '../../src/speed/describe-speed.ts'
import { plural, shorten } from '../../src/text/format.ts'
import { listSome } from '../../src/text/list-some.ts'
import { describeChange } from '../facts.ts'
import { type Block, capList, section } from '../page/blocks.ts'
import type { TerminalOptions } from './style.ts'
import { terminalSections } from './terminal-page.ts'

const MAX_LOSSES = 20

interface Accepted extends AcceptedRun {
  record: RunRecord
  /** As the user named it. */
  file: string
  changes: Change[]
  /** Sentences on the suites whose score fell. */
  lowerSuites: string[]
}

/** What `accept` has said yes to, and then what it did. */
export function renderAcceptance(accepted: Accepted, options?: TerminalOptions): string {
  const { record, baseline, file, worse, untried } = accepted
  const list = (items: string[]): Block => ({ type: 'list', items })
  const losses = [
    ...accepted.lowerSuites,
    ...(record.evidence?.raised ?? []).map(({ summary }) => summary),
    ...(record.speed ?? [])
      .filter(({ change }) => change === 'worse' || change === 'regressed')
      .map((figure) => `Speed: ${describeSpeed(figure)}.`),
    ...[...groupBy(worse, ([, how]) => how)].map(
      ([how, alike]) =>
        `${listSome(
          alike.map(([id]) => id),
          6,
        )}: ${shorten(how, 300)}`,
    ),
  ]
  const counted = (ids: string[], what: string, named = true): string | false =>
    ids.length > 0 &&
    `${plural(ids.length, 'case')} ${what}${named ? `: ${listSome(ids, 6)}` : ''}.`
  const isSettled = record.cases.some((result) => result.untried)
  const changes = accepted.changes.map((change) => shorten(describeChange(change), 400))
  return terminalSections(
    [
      ...section('What changed', list(changes)),
      ...section('What gets worse, and will pass from now on', list(capList(losses, MAX_LOSSES))),
      ...section(
        `Accepted: the run ${record.id}${record.simulated ? ' (simulated)' : ''} is now the baseline in ${file}`,
        losses.length === 0 && baseline.earlierRuns && 'Nothing gets worse.',
        counted(
          accepted.unchanged,
          "did not change, so the baseline gains this run's trials of them",
          false,
        ),
        counted(accepted.fresh, 'now count from this run alone', false),
        counted(accepted.mended, 'failed before, and must keep passing now'),
        counted(accepted.dropped, 'left the baseline, since the run no longer selects them'),
        counted(untried, 'went untried, so the baseline keeps its old results for them'),
        isSettled &&
          'The next gate may find losses in those. To accept them now, repeat the run with --resume, and accept it again.',
        describeSinceFirst(sinceFirst(record, baseline)),
        'Commit the file.',
      ),
    ],
    options,
  )
}
