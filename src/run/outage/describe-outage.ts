import { plural } from '../../text/format.ts'
import { listSome } from '../../text/list-some.ts'
import type { Verdict } from '../case.ts'
import { firstLine } from '../findings.ts'
import type { JournalEntry } from '../journal.ts'
import type { CaseResult } from '../result.ts'
import type { Outage } from '../sections/outage.ts'

const MAX_NAMED = 16

export function outagesOf(entries: readonly JournalEntry[]): Outage[] {
  const outages: Outage[] = []
  for (const entry of entries) {
    if (entry.type === 'outage') outages.push(entry.outage)
    const cleared = entry.type === 'outage-cleared' && outages.pop()
    if (cleared) outages.push({ ...cleared, cleared: true })
  }
  return outages
}

function nameSuspects({ suspects }: Outage): string {
  const name = (label: string, answered: boolean): string[] => {
    const ids = suspects.filter((one) => one.answered === answered).map((one) => one.case)
    return ids.length > 0 ? [`${label}: ${listSome([...new Set(ids)], MAX_NAMED)}.`] : []
  }
  return [...name('In flight', false), ...name('Just before', true)].join(' ')
}

/** The verdict of a case that an outage left unmeasured. */
export function verdictOfOutage({ cause, message }: Outage): Verdict {
  const text = `the server stopped answering, so the run ended early: ${message}`
  return { outcome: 'error', cause, fault: 'outage', message: text }
}

/** Makes a case the failure that a crash has shown it to be. Any other case stays as it is. */
export function blameForCrash(result: CaseResult, outages: readonly Outage[]): CaseResult {
  const outage = outages.find(({ crash }) => crash?.cases[0] === result.id)
  if (!outage?.crash) return result
  const [, ...others] = outage.crash.cases
  const company = others.length > 0 ? `, sent together with those of ${listSome(others)}` : ''
  const regression = `the server stopped answering twice, each time after the same request of this case${company}`
  const culprit = outage.suspects.find((suspect) => suspect.case === result.id)
  // Only the first outage had a whole run's requests to hold it against.
  const { firsts } =
    outages.flatMap(({ suspects }) => suspects).find(({ key }) => key === culprit?.key) ?? {}
  const trigger =
    firsts && others.length === 0
      ? `the first request with ${firsts.join(', ')}, in`
      : 'a request of'
  return {
    ...result,
    outcome: 'fail',
    cause: 'server-crash',
    score: 0,
    message: `${regression}. See the server's log. Even "Say OK." then failed: ${outage.message}`,
    fault: 'server-crash',
    finding: `the server dies after ${trigger} the check "${result.title}"`,
    untried: undefined,
    requests: outage.crash.requests,
    regression,
  }
}

/** Why a run with these outages cannot pass, and what a reader of one that does should know. */
export function describeOutages(outages: readonly Outage[]): {
  flaws: string[]
  warnings: string[]
} {
  const last = outages.at(-1)
  if (!last) return { flaws: [], warnings: [] }
  const suspects = nameSuspects(last)
  const flaw = (text: string) => ({ flaws: [text], warnings: [] })
  if (outages.some(({ crash }) => crash)) {
    return flaw('A run in which the server crashed can neither pass nor become a baseline.')
  }
  if (!last.cleared) {
    return flaw(
      `The server stopped answering. ${suspects} Restart it and add --resume, which first sends those requests again, to see whether one of them is the cause.`,
    )
  }
  const unexplained = outages.filter(({ cleared }) => cleared)
  if (unexplained.length > 1) {
    return flaw(
      `The server stopped answering ${plural(unexplained.length, 'time')}, each time after other requests. Read its log, and make a new run once it stays up.`,
    )
  }
  const warning = `the server stopped answering once (${firstLine(last.message)}), but not when the same requests were sent again. ${suspects}`
  return { flaws: [], warnings: [warning.trim()] }
}
