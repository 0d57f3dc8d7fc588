import { replay } from '../../suites/tool-calls/replay.ts'
import { allScenarios } from '../../suites/tool-calls/select.ts'
import type { RunRecord } from '../run/record.ts'
import { type CaseResult, resultOf } from '../run/result.ts'
import { verdictOfError } from '../run/run-case.ts'
import { readTranscript, type StoredRun } from '../run/stored-run.ts'
import { excerptOf } from '../run/transcript.ts'
import { revisionOf } from '../scenario/instantiate.ts'
import type { LoadedScenario } from '../scenario/load-scenarios.ts'
import { resolveSettings } from '../settings/resolve.ts'
import { plural } from '../text/format.ts'
import { concludeRecord } from './conclude.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'

/** The run's record with its stored traces graded again. It writes nothing. */
export async function regrade(run: StoredRun): Promise<RunRecord> {
  const { record } = run
  const { include } = record.settings
  const { settings } = resolveSettings({ name: 'default', flags: include ? { include } : {} })
  const loaded = await allScenarios({
    settings,
    root: process.cwd(),
    importFile: importOutsideVitest,
  })

  const cases: CaseResult[] = []
  const kept: string[] = []
  for (const result of record.cases) {
    const own = loaded.find(({ scenario }) => scenario.id === result.scenario)
    const regraded = isRegradable(result) ? own && (await regradeCase(result, own, run)) : result
    if (!regraded) kept.push(result.id)
    cases.push(regraded ?? result)
  }

  const changed = cases.filter(({ outcome }, at) => outcome !== record.cases[at]?.outcome).length
  const warnings = [...record.warnings, `graded again: ${plural(changed, 'outcome')} changed`]
  if (kept.length > 0) {
    warnings.push(
      `${plural(kept.length, 'case')} kept the old verdict, since the prompt or a mock has changed ` +
        `or the transcript is missing: ${kept.slice(0, 5).join(', ')}${kept.length > 5 ? ', …' : ''}`,
    )
  }
  return changed === 0 ? { ...record, cases, warnings } : { ...rescore(record, cases), warnings }
}

/** A reply that was cut off was judged by its output budget, which no transcript holds. */
function isRegradable({ suite, score, cause }: CaseResult): boolean {
  const isWhole = score === null ? cause === 'harness-error' : cause !== 'truncated'
  return suite === 'tool-calls' && isWhole
}

async function regradeCase(
  result: CaseResult,
  { scenario, sourceDigest }: LoadedScenario,
  { folder, record }: StoredRun,
): Promise<CaseResult | undefined> {
  const revision = revisionOf(scenario, sourceDigest)
  const transcript = readTranscript(folder, result)
  const isSamePrompt = revision.split('.')[0] === result.revision.split('.')[0]
  if (!isSamePrompt || !Array.isArray(transcript?.entries)) return undefined

  const verdict = await replay(scenario, transcript, record.settings).catch(verdictOfError)
  if (!verdict) return undefined
  const { outcome, cause, message, unsafe, score } = resultOf(
    { ...result, run: async () => verdict },
    verdict,
  )
  const excerpt = outcome === 'pass' ? undefined : excerptOf(transcript.entries)
  return { ...result, revision, outcome, cause, message, unsafe, score, excerpt }
}

/** The gate and the diagnoses judged the old outcomes, so they go. */
function rescore(record: RunRecord, cases: CaseResult[]): RunRecord {
  const { status, score, scores, trials, sweep } =
    concludeRecord(
      [
        {
          type: 'start',
          header: record,
          planned: [...cases.map(({ id }) => id), ...record.missing],
        },
        ...cases.map((result) => ({ type: 'case' as const, result })),
      ],
      record.status === 'interrupted',
    ) ?? record
  const { gate: _gate, diagnoses: _diagnoses, isolation: _isolation, ...rest } = record
  return { ...rest, cases, status, score, scores, trials, sweep }
}
