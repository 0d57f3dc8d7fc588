import type { SaveEvidence } from '../run/evidence-files.ts'
import type { Evidence } from '../run/request-log.ts'
import type { CaseResult } from '../run/result.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import { sum } from '../stats/summary.ts'
import { didNotPass } from './experiment.ts'

/** The requests of the latest experiments. A run keeps none for a case that passed, as a culprit did. */
export interface Trail {
  add(result: CaseResult, sent: Evidence): void
  /** Saves the requests of these cases, as they went when the last of them failed. */
  save(sequence: readonly string[]): Diagnosis['requests']
}

const MAX_RUNS = 300
const MAX_BYTES = 128 * 2 ** 20

export function createTrail(original: readonly CaseResult[], saveEvidence: SaveEvidence): Trail {
  const runs: { id: string; failed: boolean; sent: Evidence; bytes: number }[] = []
  return {
    add(result, sent) {
      const bytes = sum(sent.requests.map(({ body }) => body.length))
      runs.push({ id: result.id, failed: didNotPass(result), sent, bytes })
      while (runs.length > MAX_RUNS || sum(runs.map((run) => run.bytes)) > MAX_BYTES) runs.shift()
    },
    save(sequence) {
      // One replay's bodies belong together: they share the salt or nonce of its private cache.
      const start = runs.findLastIndex(
        (_, at) =>
          sequence.every((id, step) => runs[at + step]?.id === id) &&
          runs[at + sequence.length - 1]?.failed,
      )
      const steps = sequence.map((id, step) => {
        const kept = original.find((result) => result.id === id && result.requests)?.requests
        if (start < 0 && kept) return { case: id, path: kept }
        const run = start < 0 ? runs.findLast((other) => other.id === id) : runs[start + step]
        const path = run && saveEvidence(id, run.sent)
        return path ? { case: id, path } : undefined
      })
      return steps.every((step) => step !== undefined) ? steps : undefined
    },
  }
}
