import type { CaseResult, Outcome } from '../../src/run/result.ts'
import { formatCount } from '../../src/text/format.ts'

// What a report says, apart from how it looks. Every string here is plain text from anywhere, and
// each format makes it safe in one place.

interface RichCell {
  text: string
  /** Smaller words after the text. */
  note?: string
  /** Colour only ever repeats what the text says. */
  tone?: Outcome
  strong?: boolean
  /** The row is a part of the one above it. */
  indent?: boolean
  /** A bar before the text, from 0 to 100. */
  bar?: number | null
  /** The case to link to, where the page lists cases. */
  about?: CaseResult
}

export type Cell = string | RichCell

export interface Table {
  type: 'table'
  head: string[]
  rows: Cell[][]
  /** How many columns align left. By default the first. */
  left?: number
  /** The cells are figures with notes, and the figures line up. */
  figures?: boolean
  /** Tones fill the cells. */
  heat?: boolean
}

/** Values from 0 to 100 over evenly spaced steps. A table beside it always has the same figures. */
export interface LineChart {
  type: 'lines'
  title: string
  xTitle: string
  steps: string[]
  /** What 0, 25, 50, 75 and 100 stand for, when the values are places on another scale. */
  axis?: string[]
  /** The steps that stand out from the rest. */
  shaded?: boolean[]
  series: { name: string; values: (number | null)[]; texts?: string[] }[]
}

export interface IntervalMark {
  series: string
  value: number
  margin: number | null
  text: string
  tone?: Outcome
}

/** Differences around zero, each with its interval. */
export interface IntervalChart {
  type: 'intervals'
  title: string
  groups: { label: string; marks: IntervalMark[] }[]
}

export type Block =
  | { type: 'text' | 'note'; text: string }
  /** A `tight` one has nothing under it, and no space above. */
  | { type: 'heading'; text: string; tone?: Outcome; about?: CaseResult; tight?: true }
  /** Text that keeps its lines. `label` says what it is, as in "Rerun". */
  | { type: 'code'; text: string; label?: string }
  | { type: 'list'; items: string[] }
  | Table
  | LineChart
  | IntervalChart

export interface Section {
  title: string
  blocks: Block[]
  /** For look-up, so a terminal leaves it out. */
  reference?: boolean
}

export interface Page {
  title: string
  tone?: Outcome
  subtitle: string
  /** The names of the runs on the page that no real model answered. */
  simulated: string[]
  /** Directly under the title. */
  lead: Block[]
  sections: Section[]
}

export function richCell(cell: Cell): RichCell {
  return typeof cell === 'string' ? { text: cell } : cell
}

/** No section at all when it has nothing to say. */
export function section(title: string, ...given: MaybeBlock[]): Section[] {
  const blocks = blocksOf(...given)
  return blocks.length > 0 ? [{ title, blocks }] : []
}

/** A string is a paragraph. What is empty, false or missing is left out. */
export type MaybeBlock = Block | string | false | null | undefined

export function blocksOf(...given: MaybeBlock[]): Block[] {
  return given
    .flatMap((block): Block | [] =>
      typeof block === 'string' ? { type: 'text', text: block } : block || [],
    )
    .filter(hasContent)
}

/** Small print, from the sentences that apply. */
export function note(...sentences: (string | false | null | undefined)[]): Block {
  return { type: 'note', text: sentences.filter(Boolean).join(' ') }
}

function hasContent(block: Block): boolean {
  if (block.type === 'table') return block.rows.length > 0
  if (block.type === 'list') return block.items.length > 0
  if (block.type === 'lines') return block.series.length > 0 && block.steps.length > 1
  if (block.type === 'intervals') return block.groups.length > 0
  return block.text !== ''
}

/** The first `limit` items, and a sentence on the rest. */
export function firstOf<T>(items: readonly T[], limit: number): [T[], string | undefined] {
  const rest = items.length - limit
  return [items.slice(0, limit), rest > 0 ? `And ${formatCount(rest)} more.` : undefined]
}

/** A list's first `limit` items, with that sentence as its last. */
export function capList(items: readonly string[], limit: number): string[] {
  return firstOf(items, limit).flatMap((part) => part ?? [])
}

export function simulatedNotice({ simulated }: Page): string | undefined {
  if (simulated.length === 0) return undefined
  return `The results of ${simulated.join(', ')} are simulated. No real model gave them.`
}
