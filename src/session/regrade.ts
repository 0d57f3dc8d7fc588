import { loadSuite, SUITE_NAMES } from '../../suites/index.ts'
import { contextFor } from '../run/dataset-path.ts'
import type { JournalEntry } from '../run/journal.ts'
import type { RunRecord } from '../run/record.ts'
import { type CaseResult, resultOf } from '../run/result.ts'
import { readTranscript, type StoredRun } from '../run/stored-run.ts'
import type { Regrader } from '../run/suite.ts'
import { excerptOf } from '../run/transcript.ts'
import { isInert } from '../settings/schema.ts'
import { knownSuites } from '../settings/suite-registry.ts'
import { plural } from '../text/format.ts'
import { listSome } from '../text/list-some.ts'
import { concludeRecord } from './conclude.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'
import { resolveWithSuites } from './resolve-target.ts'

/**
 * The run's record with its stored traces graded again. It writes nothing. `include` is the user's
 * own, since no code that a record names is ever run.
 */
export async function regrade(run: StoredRun, include?: string[]): Promise<RunRecord> {
  const { record } = run
  const regraders = await loadRegraders(record, include)
  const cases: CaseResult[] = []
  const kept: string[] = []
  for (const result of record.cases) {
    const regrader = regraders.get(result.suite)
    const isKept = !regrader || !isWhole(result)
    const regraded = isKept ? result : await regradeCase(result, regrader, run.folder)
    if (!regraded) kept.push(result.id)
    cases.push(regraded ?? result)
  }

  const changed = cases.filter(({ outcome }, at) => outcome !== record.cases[at]?.outcome).length
  const warnings = [...record.warnings, `graded again: ${plural(changed, 'outcome')} changed`]
  if (kept.length > 0) {
    warnings.push(
      `${plural(kept.length, 'case')} kept the old verdict, since the prompt or a mock has changed ` +
        `or the transcript is missing: ${listSome(kept, 5)}@@ …' : ''}`,
    )
  }
  if (record.settings.include && !include) {
    warnings.push('the run had files of its own. Give them with --include to grade their cases too')
  }
  const isSame = changed === 0 && cases.every(({ score }, at) => score === record.cases[at]?.score)
  return isSame ? { ...record, cases, warnings } : { ...rescore(record, cases), warnings }
}

async function loadRegraders(
  record: RunRecord,
  include?: string[],
): Promise<Map<string, Regrader>> {
  const root = process.cwd()
  const own = await resolveWithSuites({ name: 'default', flags: { include } }, root)
  const stored = Object.entries(record.settings).filter(([key]) => isInert(key))
  const settings = { ...own.settings, ...Object.fromEntries(stored) }
  const context = { settings, root, importFile: importOutsideVitest }
  const regraders = new Map<string, Regrader>()
  for (const name of record.suites) {
    if (!(include ? knownSuites() : SUITE_NAMES).includes(name)) continue
    const regrader = await (await loadSuite(name, context)).createRegrader?.(
      contextFor(name, context),
    )
    if (regrader) regraders.set(name, regrader)
  }
  return regraders
}

/** A reply that was cut off was judged by its output budget, which no transcript holds. */
function isWhole({ score, cause }: CaseResult): boolean {
  return score === null ? cause === 'harness-error' : cause !== 'truncated'
}

async function regradeCase(
  result: CaseResult,
  regrader: Regrader,
  folder: string,
): Promise<CaseResult | undefined> {
  const transcript = readTranscript(folder, result)
  const again = Array.isArray(transcript?.entries) && (await regrader(result, transcript))
  if (!again) return undefined
  const { verdict, revision = result.revision } = again
  const { outcome, cause, message, score, fault, finding, unsafe } = resultOf(result, verdict)
  const excerpt = outcome === 'pass' ? undefined : excerptOf(transcript.entries)
  return { ...result, revision, outcome, cause, message, score, fault, finding, unsafe, excerpt }
}

/** The gate and the diagnoses judged the old outcomes, so they go. */
function rescore(record: RunRecord, cases: CaseResult[]): RunRecord {
  const planned = [...cases.map(({ id }) => id), ...record.missing]
  const journal: JournalEntry[] = [
    { type: 'start', header: record, planned },
    ...cases.map((result) => ({ type: 'case' as const, result })),
  ]
  const { status, score, scores, trials, lengths, sweep } =
    concludeRecord(journal, record.status === 'interrupted') ?? record
  const { gate: _gate, diagnoses: _diagnoses, isolation: _isolation, ...rest } = record
  return { ...rest, cases, status, score, scores, trials, lengths, sweep }
}
