import { findingsOf } from '../../reporters/page/group-findings.ts'
import { ifUsable, UsageError } from '../errors.ts'
import { firstOfEach } from '../group-by.ts'
import { textAt, tryParseJson } from '../json.ts'
import { readEvidence, type StoredEvidence } from '../run/evidence-files.ts'
import { rerunCommand } from '../run/rerun-command.ts'
import type { CaseResult } from '../run/result.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { describeSigns } from './describe-signs.ts'
import { estimateRate, roundsFor } from './rate.ts'
import { findSharedMessages } from './share-messages.ts'
import { withSigns } from './signs.ts'

export type ScriptRequest = StoredEvidence['requests'][number] & { file: string }

/** The requests of one case. */
export interface CaseRequests {
  case: string
  requests: ScriptRequest[]
}

export interface Reproduction extends Omit<StoredEvidence, 'requests' | 'others'> {
  result: CaseResult
  diagnosis?: Diagnosis
  /** The last is the case itself. */
  steps: CaseRequests[]
  /** How often the steps are sent before the bug is taken to be absent. */
  rounds: number
  /** The steps are sent side by side. */
  atOnce: boolean
  /** Cases that isolation blamed, and whose requests the run does not have. */
  lacking: string[]
  /** What the script expects of a sound server, in words. */
  due: string
  /** The text of the messages that all bodies open with, when it is kept in a file of its own. */
  shared?: string
  /** The model that the requests name. */
  model: string
  /** The server may die of it, after its last reply. */
  endsServer: boolean
}

/** Gathers what shows a case's failure, and then what shows each other trigger of its finding. */
export function collectReproductions(
  stored: StoredRun,
  result: CaseResult,
): [Reproduction, ...Reproduction[]] {
  const { folder, record } = stored
  if (!result.requests) throw noRequests(stored, result)
  const ofCase = (each: CaseResult): Reproduction[] => {
    const { others = [], ...own } = readEvidence(folder, each.requests ?? '')
    const diagnosis = record.diagnoses?.find((found) => found.case === each.id)
    return [
      collect(stored, each, own, diagnosis),
      ...others.map((other) => collect(stored, each, other)),
    ]
  }
  const finding = findingsOf(record).find(({ results }) => results.includes(result))
  const alike = (finding?.results ?? []).filter((other) => other !== result && other.requests)
  const all = [...ofCase(result), ...alike.flatMap((other) => ifUsable(() => ofCase(other)) ?? [])]
  const distinct = firstOfEach(all, (repro) => repro.trigger ?? repro.result.cause)
  return distinct as [Reproduction, ...Reproduction[]]
}

function collect(
  { folder, record }: StoredRun,
  result: CaseResult,
  { requests, others: _, ...notes }: StoredEvidence,
  diagnosis?: Diagnosis,
): Reproduction {
  const replayed = diagnosis?.requests?.map((step) => ({
    case: step.case,
    requests: readEvidence(folder, step.path).requests,
  }))
  const sent = (replayed ?? [{ case: result.id, requests }]).map((step, at, { length }) => ({
    ...step,
    requests:
      at === length - 1
        ? withSigns(step.requests, result, record)
        : step.requests.map((request) => ({ ...request, signs: [] })),
  }))
  const all = sent.flatMap((step) => step.requests)
  const files = new Map<string, string>()
  const width = Math.max(2, String(all.length).length)
  const steps = sent.map((step) => ({
    case: step.case,
    requests: step.requests.map((request) => {
      const number = String(files.size + 1).padStart(width, '0')
      const name = step.case.replace(/[^\w.]+/g, '-').slice(0, 100)
      // A body that is sent again has one file.
      const file = files.get(request.body) ?? `requests/${number}-${name}.json`
      files.set(request.body, file)
      return { ...request, file }
    }),
  }))
  const rate = notes.rate ?? diagnosis?.rate?.value ?? estimateRate(record, result, requests)
  const signs = all.flatMap((request) => request.signs ?? [])
  return {
    ...notes,
    result,
    diagnosis,
    rate,
    steps: steps.filter((step) => step.requests.length > 0),
    rounds: Math.max(roundsFor(rate), (!replayed && diagnosis?.rounds) || 1, warmUps(result)),
    atOnce: replayed !== undefined && diagnosis?.verdict === 'concurrency',
    lacking: replayed || diagnosis?.verdict === 'client-state' ? [] : (diagnosis?.culprits ?? []),
    due: describeSigns(signs) || (notes.expected ?? result.title),
    shared: findSharedMessages([...files.keys()]),
    model: textAt(tryParseJson(all.at(-1)?.body ?? ''), 'model') ?? '',
    endsServer: signs.some(({ is }) => is === 'broken'),
  }
}

/** A failure that met the prefix cache may need it, and a fresh server has it in the second round. */
function warmUps({ cachedTokens }: CaseResult): number {
  return cachedTokens ? 2 : 1
}

function noRequests({ record }: StoredRun, { id, totals, message }: CaseResult): UsageError {
  if (totals.requests === 0) {
    return new UsageError(`${id} sent no request, so there is nothing to reproduce: ${message}`)
  }
  return new UsageError(
    `The run ${record.id} did not keep the requests of ${id}: it is from an older release, or ran out of room. ` +
      `Run the case again first:\n  ${rerunCommand(record, [id])}`,
  )
}
