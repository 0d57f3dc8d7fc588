import { UsageError } from '../errors.ts'
import { readEvidence, type StoredEvidence } from '../run/evidence-files.ts'
import { rerunCommand } from '../run/rerun-command.ts'
import type { CaseResult } from '../run/result.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import type { StoredRun } from '../run/stored-run.ts'

/** The requests of one case. */
export interface Step {
  case: string
  requests: { path: string; body: string; file: string }[]
}

export interface Reproduction extends Omit<StoredEvidence, 'requests'> {
  result: CaseResult
  diagnosis?: Diagnosis
  /** The last is the case itself. */
  steps: Step[]
  /** How often the steps are sent. */
  rounds: number
  /** The steps are sent side by side. */
  atOnce: boolean
  /** Cases that isolation blamed, and whose requests the run does not have. */
  lacking: string[]
}

/** Gathers from a run's folder what shows a case's failure. */
export function collectReproduction(stored: StoredRun, result: CaseResult): Reproduction {
  const { folder, record } = stored
  if (!result.requests) throw noRequests(stored, result)
  const { requests, ...notes } = readEvidence(folder, result.requests)
  const diagnosis = record.diagnoses?.find((found) => found.case === result.id)
  const replayed = diagnosis?.requests?.map((step) => ({
    ...step,
    requests: readEvidence(folder, step.path).requests,
  }))
  const sent = replayed ?? [{ case: result.id, requests }]

  // Its first try passed, so once may not be enough.
  const isRerun = record.reruns?.includes(result)

  const width = Math.max(2, String(sent.flatMap((step) => step.requests).length).length)
  let number = 0
  const steps = sent.map((step) => ({
    case: step.case,
    requests: step.requests.map((request) => {
      const name = step.case.replace(/[^\w.]+/g, '-').slice(0, 100)
      return { ...request, file: `requests/${String(++number).padStart(width, '0')}-${name}.json` }
    }),
  }))
  return {
    ...notes,
    result,
    diagnosis,
    steps: steps.filter((step) => step.requests.length > 0),
    rounds: replayed ? 1 : (diagnosis?.rounds ?? (isRerun ? 2 : 1)),
    atOnce: replayed !== undefined && diagnosis?.verdict === 'concurrency',
    lacking: replayed || diagnosis?.verdict === 'client-state' ? [] : (diagnosis?.culprits ?? []),
  }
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
