import { categoryLabel } from '../../src/categories.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { formatCount } from '../../src/text/format.ts'
import { pairWith, type RunSource } from '../run-source.ts'
import { caseDetails, hasChanged, type ListedCase } from './case-details.ts'
import type { Anchors } from './html-blocks.ts'
import { html, type Markup } from './markup.ts'

// These keep a run of any size to a page that is quick to write and to open.
const MAX_LISTED = 2000
const MAX_TRANSCRIPTS = 400
const MAX_TRANSCRIPT_CHARACTERS = 3_000_000

const URGENCY = { fail: 2, error: 3, partial: 4, pass: 5, skipped: 6 }

/** The cases with their filters, those that most need reading first. */
export function caseList(run: RunSource, old?: RunSource): { body: Markup; anchors: Anchors } {
  const all = withOldResults(run.record, old?.record)
  const rank = (entry: ListedCase): number =>
    entry.regressed ? 0 : hasChanged(entry) ? 1 : URGENCY[entry.result.outcome]
  const listed = all.sort((a, b) => rank(a) - rank(b)).slice(0, MAX_LISTED)
  const anchors = new Map(listed.map(({ result }, at) => [result, `case-${at + 1}`]))
  const { filters, tagsOf } = createFilters(listed)

  let room = MAX_TRANSCRIPT_CHARACTERS
  const items = listed.map((entry, at) => {
    const fits = at < MAX_TRANSCRIPTS && room > 0
    const item = caseDetails(entry, {
      anchor: `case-${at + 1}`,
      tags: tagsOf(entry),
      record: run.record,
      transcript: fits ? run.transcriptOf?.(entry.result) : undefined,
      oldTranscript: fits && entry.old ? old?.transcriptOf?.(entry.old) : undefined,
    })
    room -= item.text.length
    return item
  })
  const unmatched = old && !run.record.gate?.baselineSaid && listed.every((entry) => !entry.old)
  const notes = [
    old && `Old is the run ${old.record.id}${old.record.simulated ? ' (simulated)' : ''}.`,
    unmatched && 'It has none of these cases on the same seed, data and revision.',
    all.length > listed.length &&
      `These are the ${formatCount(listed.length)} of ${formatCount(all.length)} cases that most need reading. record.json has all.`,
  ].filter(Boolean)
  const note = notes.length > 0 && html`<p class="note">${notes.join(' ')}</p>`
  return { anchors, body: html`${note}${filters}${items}` }
}

function withOldResults(record: RunRecord, old: RunRecord | undefined): ListedCase[] {
  const oldResultOf = pairWith(record, old)
  const regressions = new Set(record.gate?.regressions)
  const known = new Set(record.gate?.knownFailures)
  return record.cases.map((result) => ({
    result,
    old: oldResultOf(result),
    regressed: regressions.has(result.id),
    known: known.has(result.id),
  }))
}

const FACETS: Record<string, (entry: ListedCase) => (string | false | null | undefined)[]> = {
  Outcome: (entry) => [
    entry.regressed && 'regressed',
    hasChanged(entry) && 'changed',
    entry.known && 'known failure',
    entry.result.outcome,
  ],
  Cause: ({ result }) => [result.cause],
  Suite: ({ result }) => [result.suite],
  Category: ({ result }) => [result.category && categoryLabel(result.category)],
}

/** A menu for each facet that would narrow the list. A case carries the tags of its choices. */
function createFilters(listed: readonly ListedCase[]): {
  filters: Markup
  tagsOf(entry: ListedCase): string
} {
  const facets = Object.entries(FACETS).flatMap(([name, read]) => {
    const valuesOf = (entry: ListedCase): string[] => read(entry).flatMap((value) => value || [])
    const values = [...new Set(listed.flatMap(valuesOf))].sort()
    const narrows = listed.some((entry) => valuesOf(entry).length < values.length)
    return narrows ? [{ name, values, valuesOf }] : []
  })
  const menus = facets.map(({ name, values }, facet) => {
    const options = values.map(
      (value, at) => html`<option value="${facet}.${at}">${value}</option>`,
    )
    return html`<label>${name}<select name="${name}"><option value="">all</option>${options}</select></label>`
  })
  return {
    filters: html`<form id="filters" role="search" hidden>
      <label>Search (press /)<input type="search" name="search"></label>${menus}
      <output name="count" class="note"></output></form>`,
    tagsOf: (entry) =>
      facets
        .flatMap(({ values, valuesOf }, facet) =>
          valuesOf(entry).map((value) => `${facet}.${values.indexOf(value)}`),
        )
        .join(' '),
  }
}
