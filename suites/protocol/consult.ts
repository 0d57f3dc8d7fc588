import type { FaultKind } from '../../src/causes.ts'
import { createAsker } from '../../src/dictation/asker.ts'
import { copiesWell } from '../../src/dictation/copying.ts'
import type { DictationDiagnosis } from '../../src/dictation/diagnose.ts'
import { diagnoseAll, examine } from '../../src/dictation/diagnose-all.ts'
import { type Judgement, model, unknown } from '../../src/dictation/judge.ts'
import { kindOfFault, nameTrigger } from '../../src/dictation/name-trigger.ts'
import { plainSample } from '../../src/dictation/sample.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { Mode } from './attempt.ts'
import type { ProtocolProbe } from './probe.ts'

export interface Opinion extends Judgement {
  /** The trigger, when the server is to blame. */
  finding?: string
  fault?: FaultKind
}

/**
 * Tells server from model as the fuzz suite does, on requests of the failed probe's shape. With
 * `hasEvidence`, it speaks only if the model is too unreliable for that evidence to count.
 */
export async function consult(
  probe: ProtocolProbe,
  mode: Mode,
  hasEvidence: boolean,
  context: CaseContext,
): Promise<Opinion | undefined> {
  const plain = { ...plainSample({ ...mode, seed: context.settings.seed }, 'call'), ...mode }
  const asker = await createAsker(context, plain)
  if (typeof asker === 'number') return undefined
  const isReliable = await copiesWell(asker, plain)
  if (isReliable && hasEvidence) return undefined

  let first: DictationDiagnosis | undefined
  for (const shape of probe.shapes ?? [{}]) {
    const steps = [await examine(asker, { ...plain, ...shape }, { own: false })]
    for await (const diagnosis of diagnoseAll(asker, steps, false)) {
      // A deviation is the server's, but it is not why the reply was wrong.
      if (diagnosis.symptom.kind.startsWith('deviation')) continue
      first ??= diagnosis
      if (diagnosis.blame !== 'server') break
      const finding = nameTrigger(diagnosis, asker.home)
      return {
        blame: 'server',
        finding,
        fault: kindOfFault(diagnosis),
        evidence: `The trigger: ${finding}. ${diagnosis.evidence}`,
      }
    }
  }
  if (first) return first
  const evidence = 'A dictation of the same shape arrives right'
  return isReliable
    ? unknown(`${evidence}, so it is the model's choice or a fault that needs more.`)
    : model(`${evidence}, and the model miscopies plain text.`)
}
