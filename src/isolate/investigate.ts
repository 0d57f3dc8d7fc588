import { createRandom } from '../random.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import { type MeteredLaboratory, withRunLimit } from './budget.ts'
import { byCost, isDear } from './cost.ts'
import { diagnose } from './diagnose.ts'
import { inconclusive } from './explain/inconclusive.ts'
import { Halt, type Laboratory, type PastCase } from './laboratory.ts'
import { createStudy, type Explanation, type Inquiry, type Study } from './study.ts'

interface Investigation {
  lab: Laboratory
  /** The original run, in order. */
  history: readonly PastCase[]
  /** The members of `history` to diagnose. */
  failures: readonly PastCase[]
  seed: number
  maxCaseRuns: number
  /** Writes the command that runs an explanation's sequence. */
  commandFor(explanation: Explanation, victim: PastCase): string
  /** Saves the requests of cases that fail only together. */
  keepRequests?(sequence: readonly string[]): Diagnosis['requests']
  /** Told before every case run. `snapshot` gives what would be known if the work stopped there. */
  onProgress?(snapshot: () => Conclusions): void
  onStart?(victim: PastCase, spent: Conclusions['spent']): void
  onVerdict?(diagnosis: Diagnosis, spent: Conclusions['spent']): void
}

export interface Conclusions {
  /** In the order of the original run. */
  diagnoses: Diagnosis[]
  spent: MeteredLaboratory['spent']
}

/** Diagnoses a run's failures. Each verdict is tried on the others before they get their own. */
export async function investigate(investigation: Investigation): Promise<Conclusions> {
  const { history, failures, seed, maxCaseRuns, commandFor } = investigation
  const lab = withRunLimit(investigation.lab, maxCaseRuns, () =>
    investigation.onProgress?.(snapshot),
  )
  const inquiry: Inquiry = {
    lab,
    history,
    random: createRandom(seed, 'isolate'),
    open: new Set(),
    replayed: [],
    controlIsSteady: false,
  }
  for (const victim of inOrderOfWork(failures, history)) {
    inquiry.open.add(createStudy(inquiry, victim))
  }
  const settled = new Map<Study, Diagnosis>()
  let current: Study | undefined

  function toDiagnosis(study: Study, explanation: Explanation, sharedWith?: string): Diagnosis {
    const { sequence, needs, share, culprits = [], ...facts } = explanation
    return {
      case: study.victim.id,
      ...facts,
      culprits,
      sharedWith,
      reproduce: commandFor(explanation, study.victim),
      experiments: study.experiments
        .filter(({ observations }) => observations.length > 0)
        .map(({ name, observations }) => ({
          name,
          outcomes: observations.map(({ outcome }) => outcome),
        })),
    }
  }

  function snapshot(): Conclusions {
    const all = [...settled]
    if (current && !settled.has(current)) {
      all.push([current, toDiagnosis(current, cutShort(current, 'the work was interrupted'))])
    }
    all.sort(([a], [b]) => a.position - b.position)
    return { diagnoses: all.map(([, diagnosis]) => diagnosis), spent: { ...lab.spent } }
  }

  function settle(study: Study, explanation: Explanation, sharedWith?: string): void {
    const diagnosis = toDiagnosis(study, explanation, sharedWith)
    const { verdict, sequence, culprits = [] } = explanation
    if (sequence.every((id) => id === study.victim.id)) {
      if (sequence.length > 1) diagnosis.rounds = sequence.length
    } else if (verdict === 'concurrency' || (culprits.length > 0 && verdict !== 'client-state')) {
      diagnosis.requests = investigation.keepRequests?.(sequence)
    }
    inquiry.open.delete(study)
    settled.set(study, diagnosis)
    investigation.onVerdict?.(diagnosis, lab.spent)
  }

  for (const study of inquiry.open) {
    current = study
    investigation.onStart?.(study.victim, lab.spent)
    const explanation = await unlessHalted(diagnose(study), (why) => cutShort(study, why))
    settle(study, explanation)
    for (const other of explanation.share ? inquiry.open : []) {
      // A check that comes to nothing must leave no runs in the rows of the diagnosis proper.
      const check = createStudy(inquiry, other.victim)
      const shared = await unlessHalted(explanation.share?.(check), () => undefined)
      if (!shared) continue
      other.experiments.push(...check.experiments)
      settle(other, shared, study.victim.id)
    }
  }
  return snapshot()
}

/** Cheapest first, but a failure after the last pass leads: a stuck server spoils all else. */
function inOrderOfWork(failures: readonly PastCase[], history: readonly PastCase[]): PastCase[] {
  const tail = new Set(history.slice(history.findLastIndex((past) => past.outcome === 'pass') + 1))
  const sorted = failures.toSorted(byCost)
  const last = tail.size > 1 ? sorted.find((victim) => tail.has(victim)) : undefined
  // A sweep ends on its dearest level, and a cheaper case with that fault tells the same.
  const lead = last && isDear(last) ? sorted.find(({ group }) => group === last.group) : last
  return lead ? [lead, ...sorted.filter((victim) => victim !== lead)] : sorted
}

function cutShort(study: Study, why: string): Explanation {
  const { provisional } = study
  if (!provisional) return inconclusive(study, `No verdict, as ${why}.`)
  return { ...provisional, summary: `${provisional.summary} No more is known, as ${why}.` }
}

async function unlessHalted<T>(work: Promise<T> | T, otherwise: (why: string) => T): Promise<T> {
  try {
    return await work
  } catch (error) {
    if (error instanceof Halt) return otherwise(error.message)
    throw error
  }
}
