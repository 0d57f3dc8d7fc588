import { isMeasuredChange, isModelCause } from '../causes.ts'
import { firstOfEach, groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import type { Run } from '../run/open-run.ts'
import { rerunCommand } from '../run/rerun-command.ts'
import type { CaseResult } from '../run/result.ts'
import { runCase } from '../run/run-case.ts'
import type { Diagnosis } from '../run/sections/diagnosis.ts'
import { didNotPass } from './experiment.ts'
import { createTrail, type Trail } from './trail.ts'

const MAX_CAUSES = 4
/** Copies in a batch take little longer than one, and each is a try. */
const COPIES = 6
const NEIGHBOURS = 2
/**
 * By how many of the copies failed: the tries alone that must then pass, for Fisher's exact test to
 * give about p = 0.01. With fewer failures the fault comes and goes, which the gate's counts are for.
 */
const TRIES_ALONE: Record<number, number> = { 6: 3, 5: 5, 4: 8 }

/**
 * Tries alone the cheapest case of each cause that failed in company. A failure that needs company
 * gets that as its diagnosis, with a command that shows it again.
 */
export async function checkCompany(run: Run, failures: readonly CaseResult[]): Promise<void> {
  const suspects = failures.filter(
    (result) =>
      result.cause !== null &&
      !['unreachable', 'harness-error', 'context-overflow'].includes(result.cause) &&
      !isMeasuredChange(result),
  )
  const byCause = groupBy(suspects, ({ cause }) => (isModelCause(cause) ? 'model' : cause))
  const diagnoses: Diagnosis[] = []
  for (const alike of [...byCause.values()].slice(0, MAX_CAUSES)) {
    const crowded = firstOfEach(alike, ({ id }) => id).filter(({ company }) => company)
    const [lead, ...others] = crowded.sort((a, b) => costOf(a) - costOf(b))
    // A cause that struck a case with no company needs none. A model's slips are each their own.
    if (!lead || (crowded.length < alike.length && !isModelCause(lead.cause))) continue
    const found = await diagnoseCompany(run, lead)
    if (!found) continue
    const sharedWith = diagnoses[0]?.case
    diagnoses.push({ ...found, sharedWith })
    for (const { id } of isModelCause(lead.cause) ? [] : others) {
      diagnoses.push({ ...found, case: id, experiments: [], sharedWith: sharedWith ?? lead.id })
    }
  }
  if (diagnoses.length > 0) run.journal({ type: 'company', diagnoses })
}

/** A generated token takes as long as about 200 of a prompt. */
function costOf({ totals, selfChecked }: CaseResult): number {
  const tokens = (totals.completionTokens ?? 0) + (totals.promptTokens ?? 0) / 200
  // A case that checks itself explains each failure again, at a price that it has not shown yet.
  return selfChecked ? 100 * tokens : tokens
}

async function diagnoseCompany(run: Run, victim: CaseResult): Promise<Diagnosis | undefined> {
  const caseOf = (id: string): Case => run.cases.find((planned) => planned.id === id) as Case
  const trail = createTrail([victim], run.saveEvidence)
  run.journal({ type: 'note', transient: true, text: `trying ${victim.id} alone` })
  const alone = [await tryCase(run, caseOf(victim.id), trail, true)]
  if (alone.some(didNotPass)) return undefined

  const neighbours = run.results
    .filter((other) => other.outcome === 'pass' && other.company && overlap(other, victim))
    .sort((a, b) => costOf(a) - costOf(b))
    .slice(0, NEIGHBOURS)
    .map(({ id }) => id)
  const ids = [...neighbours, ...Array<string>(COPIES).fill(victim.id)]
  const batch = await Promise.all(ids.map((id) => tryCase(run, caseOf(id), trail, false)))
  const together = batch.slice(neighbours.length)
  const failed = together.filter(({ cause }) => cause === victim.cause).length
  const needed = TRIES_ALONE[failed]
  if (needed === undefined) return undefined
  const requests = trail.save(ids)
  while (alone.length < needed) {
    alone.push(await tryCase(run, caseOf(victim.id), trail, true))
    if (alone.some(didNotPass)) return undefined
  }

  const width = Math.max(2, Math.min(ids.length, run.server.traffic.width()))
  const outcomesOf = (results: CaseResult[]) => results.map(({ outcome }) => outcome)
  return {
    case: victim.id,
    verdict: 'concurrency',
    culprits: [],
    summary: `Fails beside other requests (${failed} of ${COPIES} tries), and passes alone (${needed} of ${needed}): suspect batching in the server.`,
    experiments: [
      { name: 'alone', outcomes: outcomesOf(alone) },
      { name: `beside up to ${width - 1} more`, outcomes: outcomesOf(together) },
    ],
    reproduce: rerunCommand(run.target, ids, ['--parallel', String(width)]),
    requests,
  }
}

function overlap(one: CaseResult, other: CaseResult): boolean {
  const startsBeforeEnd = (a: CaseResult, b: CaseResult): boolean =>
    (a.startedAt ?? 0) < (b.startedAt ?? 0) + b.durationMs
  return one.id !== other.id && startsBeforeEnd(one, other) && startsBeforeEnd(other, one)
}

function tryCase(run: Run, testCase: Case, trail: Trail, alone: boolean): Promise<CaseResult> {
  async function work(): Promise<CaseResult> {
    // The failure has been explained once, and only whether it comes again is asked.
    const { result, sent } = await runCase(testCase, { ...run, isSettled: () => true })
    trail.add(result, sent)
    if (result.replies) run.journal({ type: 'try', case: result.id, replies: result.replies })
    return result
  }
  // Without its level and size, no copy waits for another to prefill: they are meant to overlap.
  const unhindered = { ...testCase, pressure: null, prefill: undefined, length: undefined }
  return run.executor.add(unhindered, work, { alone })
}
