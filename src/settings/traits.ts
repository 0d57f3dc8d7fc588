/** What the core may know of a suite. It never goes by a suite's name. */
export interface Traits {
  /** Its cases are samples, so the gate judges their mean and not each one. */
  graded?: boolean
  /** Its cases measure speed. */
  timed?: boolean
  /** Its cases have a `length`, by which the scores are grouped. */
  byLength?: boolean
  /** Its cases run at each pressure level. */
  takesPressure?: boolean
  /** It reads `--dataset`. */
  readsDataset?: boolean
  /** Its requests offer tools, so a server with tool calls turned off is refused at once. */
  needsTools?: boolean
  /** Its cases weigh broken replies and outages themselves, so the runner takes their verdicts as given. */
  judgesReplies?: boolean
  /** Its prompts come from a user's logs. What CI publishes holds no text of its cases. */
  private?: boolean
  /** The longest length that scores above this is reported as the effective one. */
  effectiveAbove?: number
}

export type Trait = keyof Traits

/** How the reports show a suite's metrics. The reporters know none of them by name. */
export interface MetricReport {
  /** Sentences about its cases in one run, for what the score alone would hide. */
  remarks?(cases: readonly Measured[]): string[]
  /** For a timed suite. By default one table has every metric under its own name. */
  tables?: MetricTable[]
  /** The metrics that runs are set side by side on, with their headings. */
  headline?: Record<string, string>
  /** Metrics that count things. A case whose first count is zero has measured nothing. */
  counts?: string[]
  /** The metric that lists, for each draft position, the share of drafts accepted there. */
  acceptance?: string
}

/** It has a row for each case that measured any of its metrics. */
export interface MetricTable {
  title?: string
  /** The heading over the cases' names. */
  corner: string
  /** By heading, the metrics that a cell shows. */
  columns: Record<string, string[]>
}

interface Measured {
  score: number | null
  metrics: Record<string, number | number[] | null>
}
