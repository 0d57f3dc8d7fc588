import { MEANING_OF_CAUSE } from '../causes.ts'
import { mapStrings } from '../json-as-written.ts'
import { traitsOf } from '../settings/suite-registry.ts'
import type { RunRecord } from './record.ts'
import type { CaseResult } from './result.ts'

// CI shows JUnit, the job summary and Vitest's messages to everyone who can see the repository.
// Replies and errors quote their request, so of a private case these tell only what kind of fault it was.

const WITHHELD = "The details come from your log, so only the run's own report has them."
/** Other parts of a record may quote a message cut short, so it is known by how it starts. */
const START_CHARACTERS = 16

export const isPrivate = (result: Pick<CaseResult, 'suite' | 'private'>): boolean =>
  result.private ?? traitsOf(result.suite).private === true

export function publishedResult(result: CaseResult): CaseResult {
  if (!isPrivate(result)) return result
  const { cause, finding, regression } = result
  // A skip has no cause, and its reason is in our own words.
  const message = cause ? `${finding ?? MEANING_OF_CAUSE[cause]}. ${WITHHELD}` : result.message
  const shown = regression && withoutQuotes(regression, [result])
  return { ...result, message, regression: shown, warnings: [], excerpt: undefined }
}

/** Cuts a text where it begins to quote the message or a warning of a private case. */
export function withoutQuotes(text: string, results: readonly CaseResult[]): string {
  const quotes = results
    .filter((result) => isPrivate(result))
    .flatMap(({ cause, message, warnings }) => [
      ...(cause && message ? [message] : []),
      ...warnings,
    ])
  const places = quotes.map((quote) => text.indexOf(quote.slice(0, START_CHARACTERS)))
  const first = Math.min(...places.filter((at) => at >= 0))
  return first < text.length ? `${text.slice(0, first)}(withheld)` : text
}

/** The record with no text from a user's log. */
export function publishedRecord(record: RunRecord): RunRecord {
  const { cases, diagnoses, ...rest } = record
  const own = cases.filter((result) => isPrivate(result))
  if (own.length === 0) return record
  const quoted = own.filter(({ cause, warnings }) => cause || warnings.length > 0)
  const ids = new Set(own.map(({ id }) => id))
  return {
    ...mapStrings(rest, (text) => withoutQuotes(text, quoted)),
    cases: cases.map(publishedResult),
    diagnoses: diagnoses?.filter((diagnosis) => !ids.has(diagnosis.case)),
  }
}
