import { basename, join, relative } from 'node:path'
import { InfraError, isUsageError, messageOf } from '../errors.ts'
import { groupBy } from '../group-by.ts'
import { ownVersion } from '../own-package.ts'
import type { Server } from '../server/connect.ts'
import { publicSettings, type Redact } from '../settings/secrets.ts'
import { traitsOf } from '../settings/suite-registry.ts'
import type { Target } from '../settings/target.ts'
import type { Case } from './case.ts'
import { createEvidenceWriter, type SaveEvidence } from './evidence-files.ts'
import { type Executor, type OnPrefilled, openExecutor, type Placing } from './execute/executor.ts'
import { isLongCase } from './execute/run-cases.ts'
import { announceHarsh } from './harsh.ts'
import { entriesOfType, type JournalEntry, outlastsResume } from './journal.ts'
import { openJournal } from './open-journal.ts'
import { outagesOf } from './outage/describe-outage.ts'
import { type ServerWatch, watchServer } from './outage/watch-server.ts'
import { FORMAT_VERSION, type RunHeader, type Shard } from './record.ts'
import { type CaseResult, resultOf, UNTRIED } from './result.ts'
import { type CaseEnvironment, verdictOfError } from './run-case.ts'
import { addFile } from './run-folder.ts'
import { createRunRedactor } from './run-redactor.ts'
import { saidIn } from './said.ts'
import { refuseOtherRun, refuseOtherServer } from './same-run.ts'
import { sealRun } from './seal.ts'
import { createSpentJournal } from './spent-journal.ts'

interface RunOptions {
  target: Target
  folder: string
  /** The selected cases, in order. */
  cases: readonly Case[]
  datasets: RunHeader['datasets']
  shard?: Shard
  /** Journalled right after the start. */
  preamble?: readonly JournalEntry[]
  /** The journal of the run that this one resumes. */
  earlier?: readonly JournalEntry[]
  /** Reaches the server, starting it first if it is ours to start. */
  connect(): Promise<{ server: Server; restart?(): Promise<void> }>
  signal: AbortSignal
}

/** A run in progress, whose server has answered. */
export interface Run extends CaseEnvironment {
  target: Target
  folder: string
  cases: readonly Case[]
  /** The journalled results so far, in the order they ended. A resumed run has its earlier ones. */
  results: CaseResult[]
  /** The same of `rerun` and of `followUp`. */
  reruns: CaseResult[]
  followUps: CaseResult[]
  redact: Redact
  saveEvidence: SaveEvidence
  journal(entry: JournalEntry): void
  /** Runs a case and journals its result, or gives the one that a resumed run has of it. */
  execute(testCase: Case, placing?: Placing): Promise<CaseResult>
  /** Runs a case once more for the gate. No score counts the result. Ask for several at once. */
  rerun(testCase: Case, placing?: Placing): Promise<CaseResult>
  /** Runs a round of the requests that measure how often a defect comes. */
  followUp(round: Case): Promise<CaseResult>
  executor: Executor
  /** The run has regressed. Planned cases that have not started, and long ones, are left untried. */
  settle(): void
  isSettled(): boolean
  isServerUp: ServerWatch['isUp']
  close(): void
}

type ResultType = 'case' | 'rerun' | 'follow-up'

/**
 * Starts a run's journal and readies its server. When that fails, every case is journalled as
 * unmeasured and the one error is thrown. A resume that fails so leaves the journal as it was.
 */
export async function openRun(options: RunOptions): Promise<Run> {
  const { target, folder, cases, signal, earlier, preamble = [] } = options
  const { settings } = target
  const header = headerOf(options)
  if (earlier) refuseOtherRun(earlier, header, cases)
  const redact = createRunRedactor(settings)
  const writer = openJournal(folder)
  const journal: Run['journal'] = (entry) => writer.write(redact(entry))
  const close = (): void => {
    journal({ type: 'end', at: new Date().toISOString() })
    writer.release()
    writer.check()
  }
  const standing = earlier?.filter(outlastsResume) ?? []
  const resultsOf = (type: ResultType) => entriesOfType(standing, type).map(({ result }) => result)
  const ended = {
    case: resultsOf('case'),
    rerun: resultsOf('rerun'),
    'follow-up': resultsOf('follow-up'),
  }
  const results = ended.case
  const unclaimed = groupBy(results, ({ id }) => id)

  let reached: Awaited<ReturnType<RunOptions['connect']>>
  try {
    if (!earlier) {
      journal({ type: 'start', header, planned: cases.map(({ id }) => id) })
      preamble.forEach(journal)
      sealRun(folder, redact(header))
      writer.check()
    }
    reached = await options.connect()
    const { server } = reached
    if (earlier) refuseOtherServer(earlier, redact(server.facts))
    else journal({ type: 'server', server: server.facts })
    await prepareCases(
      cases.filter(({ id }) => !unclaimed.has(id)),
      server,
    )
  } catch (error) {
    writer.release()
    signal.throwIfAborted()
    if (earlier) throw error
    describeFailedSetup(error, cases, saveWarmUp(error, options, redact)).forEach(journal)
    close()
    throw error
  }
  const { server, restart } = reached
  if (earlier) {
    journal({ type: 'resume', at: header.startedAt })
    preamble.forEach(journal)
    journal({ type: 'server', server: server.facts })
  }
  for (const message of server.warnings) journal({ type: 'warning', message })

  const note = (text: string): void => journal({ type: 'note', text })
  if (cases.some(({ harsh }) => harsh)) note(await announceHarsh({ server, settings, signal }))
  const executor = await openExecutor({ server, settings, note })
  const journalSpent = createSpentJournal(server.traffic, writer.write)
  const settled = new AbortController()
  const saveEvidence = createEvidenceWriter(folder, () => server.connection.url, redact)
  const watch = watchServer({
    server,
    folder,
    signal,
    restart,
    journal,
    saveEvidence,
    earlier: outagesOf(earlier ?? []),
    isLeftRunning: settings.restartCommand !== undefined && !settings.launch && !settings.recipe,
  })

  async function measurePlanned(testCase: Case, onPrefilled: OnPrefilled): Promise<CaseResult> {
    // A short case may yet name the cause. A long one would hold the GPU for minutes.
    const own = isLongCase(testCase) ? AbortSignal.any([signal, settled.signal]) : signal
    try {
      settled.signal.throwIfAborted()
      return await measure(testCase, 'case', { onPrefilled, signal: own })
    } catch (error) {
      if (error !== settled.signal.reason) throw error
      const result = resultOf(testCase, UNTRIED)
      writer.write({ type: 'case', result })
      results.push(result)
      return result
    }
  }

  async function measure(
    testCase: Case,
    type: ResultType,
    own: Partial<CaseEnvironment>,
  ): Promise<CaseResult> {
    signal.throwIfAborted()
    writer.check()
    const { evidence, sent: _, ...written } = await watch.runCase(testCase, { ...run, ...own })
    const { result, transcript, kept, served } = redact(written)
    if (evidence) result.requests = run.saveEvidence(testCase.id, evidence)
    try {
      const text = `${JSON.stringify(transcript, null, 2)}\n`
      result.transcript = addFile(folder, 'transcripts', `${testCase.id}.json`, text)
    } catch (error) {
      const reason = (error as NodeJS.ErrnoException).code ?? messageOf(error)
      result.warnings.push(`the transcript could not be saved (${reason})`)
    }
    journalSpent()
    // A baseline is committed, so it holds no reply to the user's own cases or data.
    const isBuiltIn = !testCase.file && !Object.hasOwn(header.datasets, testCase.suite)
    const said = isBuiltIn ? saidIn(transcript.entries) : undefined
    writer.write({ type, result, kept, said, served })
    ended[type].push(result)
    return result
  }

  const run: Run = {
    target,
    folder,
    cases,
    settings,
    server,
    signal,
    redact,
    journal,
    executor,
    settle: () => settled.abort(),
    isSettled: () => settled.signal.aborted,
    close() {
      executor.close()
      journalSpent()
      close()
    },
    saveEvidence,
    results,
    reruns: ended.rerun,
    followUps: ended['follow-up'],
    attach: (name, content) =>
      relative(target.root, join(folder, addFile(folder, 'attachments', name, redact(content)))),
    execute: async (testCase, placing) =>
      unclaimed.get(testCase.id)?.shift() ??
      executor.add(testCase, (onPrefilled) => measurePlanned(testCase, onPrefilled), placing),
    rerun: (testCase, placing) =>
      executor.add(testCase, (onPrefilled) => measure(testCase, 'rerun', { onPrefilled }), placing),
    followUp: (round) => executor.add(round, () => measure(round, 'follow-up', {})),
    isServerUp: watch.isUp,
  }
  return run
}

function headerOf({ target, folder, cases, datasets, shard }: RunOptions): RunHeader {
  const suites = [...new Set(cases.map(({ suite }) => suite))]
  return {
    formatVersion: FORMAT_VERSION,
    id: basename(folder),
    target: target.name,
    startedAt: new Date().toISOString(),
    toolVersion: ownVersion(),
    settings: { ...publicSettings(target.settings), trials: target.settings.trials ?? 1 },
    rerunFlags: target.rerunFlags,
    suites,
    traits: Object.fromEntries(suites.map((suite) => [suite, traitsOf(suite)])),
    datasets,
    shard,
  }
}

function saveWarmUp(
  error: unknown,
  { folder, target }: RunOptions,
  redact: Redact,
): string | undefined {
  const request = error instanceof InfraError ? error.request : undefined
  if (!request) return undefined
  const base = () => target.settings.baseUrl ?? `${request.url.origin}/v1`
  const expected = 'The server answers this small request, which is sent before any test.'
  return createEvidenceWriter(folder, base, redact)('warm-up', { requests: [request], expected })
}

function describeFailedSetup(
  error: unknown,
  cases: readonly Case[],
  requests?: string,
): JournalEntry[] {
  if (isUsageError(error)) {
    return [{ type: 'setup-failure', failure: { cause: 'usage', message: error.message } }]
  }
  const verdict = verdictOfError(error)
  return [
    { type: 'setup-failure', failure: { cause: verdict.cause, message: verdict.message } },
    ...cases.map((testCase) => ({
      type: 'case' as const,
      result: { ...resultOf(testCase, verdict), requests },
    })),
  ]
}

async function prepareCases(cases: readonly Case[], server: Server): Promise<void> {
  try {
    for (const testCase of cases) await testCase.prepare?.(server)
  } catch (error) {
    // Any other failure is met again by the cases that it concerns, and is reported on them.
    if (isUsageError(error)) throw error
  }
}
