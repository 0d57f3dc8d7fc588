import { mkdirSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { isUsageError, messageOf, UsageError } from '../errors.ts'
import { ownVersion } from '../own-package.ts'
import type { Server } from '../server/connect.ts'
import { createRedactor, publicSettings, type Redact } from '../settings/secrets.ts'
import type { Target } from '../settings/target.ts'
import type { Case } from './case.ts'
import { appendToJournal, type JournalEntry } from './journal.ts'
import { FORMAT_VERSION, type RunHeader } from './record.ts'
import { type CaseResult, resultOf } from './result.ts'
import { type CaseEnvironment, runCase, verdictOfError } from './run-case.ts'
import { addFile } from './run-folder.ts'

export interface RunOptions {
  target: Target
  folder: string
  /** The selected cases, in order. */
  cases: readonly Case[]
  datasets: RunHeader['datasets']
  /** Reaches the server, starting it first if it is ours to start. */
  connect(): Promise<Server>
  signal: AbortSignal
}

/** A run in progress, whose server has answered. */
export interface Run extends CaseEnvironment {
  target: Target
  folder: string
  cases: readonly Case[]
  /** The journalled results so far, in the order they ended. */
  results: CaseResult[]
  redact: Redact
  journal(entry: JournalEntry): void
  /** Runs a case and journals its result. */
  execute(testCase: Case): Promise<CaseResult>
  close(): void
}

/**
 * Starts a run's journal and readies its server. When that fails, every case is journalled as
 * unmeasured and the one error is thrown.
 */
export async function openRun(options: RunOptions): Promise<Run> {
  const { target, folder, cases, signal } = options
  const { settings } = target
  const redact = createRedactor(settings)
  const journal: Run['journal'] = (entry) => appendToJournal(folder, redact(entry))
  const close = (): void => journal({ type: 'end', at: new Date().toISOString() })
  startJournal(options, journal)

  let server: Server
  try {
    server = await options.connect()
    journal({ type: 'server', server: server.facts })
    for (const message of server.warnings) journal({ type: 'warning', message })
    await prepareCases(cases, server)
  } catch (error) {
    signal.throwIfAborted()
    const verdict = verdictOfError(error)
    const failure = isUsageError(error)
      ? { cause: 'usage' as const, message: error.message }
      : verdict
    journal({ type: 'setup-failure', failure: { cause: failure.cause, message: failure.message } })
    if (!isUsageError(error)) {
      for (const testCase of cases) journal({ type: 'case', result: resultOf(testCase, verdict) })
    }
    close()
    throw error
  }

  const run: Run = {
    ...{ target, folder, cases, settings, server, signal, redact, journal, close },
    results: [],
    attach: (name, content) =>
      relative(target.root, join(folder, addFile(folder, 'attachments', name, redact(content)))),
    async execute(testCase) {
      const { result, transcript } = redact(await runCase(testCase, run))
      const text = `${JSON.stringify(transcript, null, 2)}\n`
      result.transcript = addFile(folder, 'transcripts', `${testCase.id}.json`, text)
      appendToJournal(folder, { type: 'case', result })
      run.results.push(result)
      return result
    },
  }
  return run
}

function startJournal(
  { target, folder, cases, datasets }: RunOptions,
  journal: Run['journal'],
): void {
  try {
    mkdirSync(folder, { recursive: true })
    journal({
      type: 'start',
      header: {
        formatVersion: FORMAT_VERSION,
        id: basename(folder),
        target: target.name,
        startedAt: new Date().toISOString(),
        toolVersion: ownVersion(),
        settings: publicSettings(target.settings),
        rerunFlags: target.rerunFlags,
        suites: [...new Set(cases.map(({ suite }) => suite))],
        datasets,
      },
      planned: cases.map(({ id }) => id),
    })
  } catch (error) {
    throw new UsageError(
      `cannot write the run's folder (${messageOf(error)}). Give another with --output-dir.`,
    )
  }
}

async function prepareCases(cases: readonly Case[], server: Server): Promise<void> {
  try {
    for (const testCase of cases) await testCase.prepare?.(server)
  } catch (error) {
    // Any other failure is met again by the cases that it concerns, and is reported on them.
    if (isUsageError(error)) throw error
  }
}
