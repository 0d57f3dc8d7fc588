import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { renderJUnit } from '../../reporters/junit/render-junit.ts'
import { findingsSection } from '../../reporters/page/findings.ts'
import { optionsFor } from '../../reporters/terminal/style.ts'
import { terminalSections } from '../../reporters/terminal/terminal-page.ts'
import { InfraError, UsageError } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import { withKeptData } from '../gate/kept-data.ts'
import { didNotPass } from '../isolate/experiment.ts'
import { isolateFailures } from '../isolate/isolate-failures.ts'
import { createEvidenceWriter } from '../run/evidence-files.ts'
import { EXIT } from '../run/exit-code.ts'
import {
  appendToJournal,
  entriesOfType,
  type JournalEntry,
  journalPath,
  readJournal,
} from '../run/journal.ts'
import { RECORD_FILE } from '../run/run-folder.ts'
import { createRunRedactor } from '../run/run-redactor.ts'
import { readRecord, type StoredRun } from '../run/stored-run.ts'
import { tryWriting, writeRunFiles } from '../session/conclude.ts'
import { freshProcessFor } from '../session/fresh-process.ts'
import { plannerFor } from '../session/isolate-run.ts'
import { reachNoServer } from '../session/no-server.ts'
import { type ReachedServer, reachServer } from '../session/reach-server.ts'
import { pointToReport } from '../session/write-pages.ts'
import { oneLine, printable } from '../text/printable.ts'
import { reopenRun } from './reopen-run.ts'
import { findFailures } from './results/find-case.ts'
import { type LibraryOptions, openLibrary, openNamedRun } from './results/run-library.ts'
import { settingFlags, settingsFrom } from './setting-flags.ts'

type IsolateCommandOptions = LibraryOptions & Record<string, unknown>

/** Diagnoses a stored run on its server as that is now, and adds the diagnoses to its files. */
export async function isolateStoredRun(
  name: string,
  options: IsolateCommandOptions,
): Promise<void> {
  const { json, junit, cases } = settingsFrom(options)
  const stored = openNamedRun(await openLibrary(options), name)
  const { record } = stored
  const output = json ? process.stderr : process.stdout
  const only = cases?.flatMap((typed) => findFailures(record, typed).map(({ id }) => id))

  if (record.cases.some(didNotPass)) {
    const stop = new AbortController()
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort())
    const say = (text: string): void => void output.write(`${oneLine(text)}\n`)
    const earlier = record.isolation
    await experiment(stored, options, { only, say, signal: stop.signal })
    if (stop.signal.aborted) process.exitCode = EXIT.interrupted
    if (record.isolation !== earlier) {
      const report = terminalSections(findingsSection(record), optionsFor(output))
      output.write(`\n${report}\n${save(stored)}\n`)
    }
  } else {
    output.write(`${oneLine(record.id)}: nothing to isolate, as no case failed.\n`)
  }
  if (junit) write(junit, () => writeFileAtomically(resolve(junit), renderJUnit([record])))
  if (json) process.stdout.write(`${JSON.stringify(record)}\n`)
}

/** Puts what it learns into `record`. */
async function experiment(
  { folder, record }: StoredRun,
  options: IsolateCommandOptions,
  { only, say, signal }: { only?: string[]; say(text: string): void; signal: AbortSignal },
): Promise<void> {
  const { cases, ...flags } = settingFlags(options)
  const { target, plan } = await reopenRun({ folder, record }, { config: options.config, flags })
  if (await reachNoServer(plan)) {
    throw new UsageError(`The run ${record.id} read saved results, so it has no server to ask.`)
  }
  const redact = createRunRedactor(target.settings)
  const mayWrite = isInOwnFolder({ folder, record })
  const earlier = record.diagnoses ?? []
  // Without what they kept in the run's baseline, cases that failed against it would now pass.
  const standard = entriesOfType(readJournal(folder), 'standard').at(-1)?.standard
  const known = new Set(record.gate?.knownFailures)
  const journal = (given: JournalEntry): void => {
    const entry = redact(given)
    if (entry.type === 'note') say(entry.text)
    if (entry.type !== 'isolation') return
    const byCase = new Map([...earlier, ...entry.diagnoses].map((found) => [found.case, found]))
    const diagnoses = [...byCase.values()]
    Object.assign(record, { diagnoses, isolation: entry.isolation })
    if (mayWrite && existsSync(journalPath(folder)))
      appendToJournal(folder, { ...entry, diagnoses })
  }

  let reached: ReachedServer | undefined
  try {
    reached = await reachServer({ target, plan, signal })
    const { server, restart } = reached
    const { model } = redact(server.facts)
    if (record.server.model !== null && model !== record.server.model) {
      throw new UsageError(
        `The server now serves ${model}, and the run tested ${record.server.model}. Load that model, or make a new run.`,
      )
    }
    const saveEvidence = mayWrite
      ? createEvidenceWriter(folder, () => server.connection.url, redact)
      : () => undefined
    await isolateFailures({
      run: {
        target,
        server,
        signal,
        journal,
        attach: (file) => file,
        saveEvidence,
        cases: withKeptData(plan, standard?.baseline, target.settings),
        results: record.cases,
      },
      only,
      restart,
      planCase: plannerFor(plan),
      runInFreshProcess: freshProcessFor(target, server),
      isKnown: ({ id }) => known.has(id),
    })
  } catch (error) {
    if (signal.aborted) return
    if (!(error instanceof InfraError)) throw error
    console.error(printable(redact(`${record.target}: ${error.message}`)))
    process.exitCode = EXIT.unmeasured
  } finally {
    await reached?.close()
  }
}

/** A record that was copied among other files has no folder of its own to write to. */
function isInOwnFolder({ folder, record }: StoredRun): boolean {
  const file = join(folder, RECORD_FILE)
  const isRun = existsSync(file)
    ? readRecord(file).id === record.id
    : existsSync(journalPath(folder))
  // A link in a folder from elsewhere could lead a write to any file.
  const entries = isRun ? readdirSync(folder, { recursive: true, withFileTypes: true }) : []
  return isRun && !entries.some((entry) => entry.isSymbolicLink())
}

function save(stored: StoredRun): string {
  const { folder } = stored
  if (!isInOwnFolder(stored))
    return "Not saved, as this record is not in a run's folder. Add --json to keep it."
  if (!write(folder, () => writeRunFiles(stored))) return 'Not saved.'
  return pointToReport(folder).trimEnd()
}

/** Tells whether it worked. What the experiments found is still printed when it did not. */
function write(path: string, writeFile: () => void): boolean {
  const problem = tryWriting(path, writeFile)
  if (problem === undefined) return true
  console.error(printable(problem))
  process.exitCode ||= EXIT.unmeasured
  return false
}
