import type { Defect } from '../../src/causes.ts'
import { findDefect } from '../../src/client/defects.ts'
import { InfraError } from '../../src/errors.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import { createAsker } from './asker.ts'
import type { Diagnosis } from './diagnose.ts'
import { diagnoseAll, MAX_DIAGNOSES } from './diagnose-all.ts'
import { nameTrigger } from './name-trigger.ts'
import type { Sample } from './sample.ts'
import { verdictOf } from './verdict.ts'

export async function runSample(sample: Sample, context: CaseContext): Promise<Verdict> {
  const asker = await createAsker(context, sample)
  if (typeof asker === 'number') {
    return { outcome: 'skipped', message: `the server has no ${sample.api} API (HTTP ${asker}).` }
  }
  const found: Diagnosis[] = []
  try {
    for await (const diagnosis of diagnoseAll(asker, sample)) {
      if (!isUnsupported(diagnosis)) found.push(diagnosis)
      else
        context.warn(
          `not tested, since the server refuses it: ${diagnosis.smallest?.sample.features[0]?.title}`,
        )
    }
  } catch (error) {
    if (!(error instanceof InfraError)) throw error
    // What was shown before the server went away still stands.
    if (!found.some(({ blame }) => blame === 'server')) {
      if (error.code !== 'context-overflow') throw error
      return { outcome: 'skipped', message: "the request does not fit the server's window." }
    }
  }

  const broken = await findBrokenServer(found, context)
  if (broken) return broken

  // A case that the baseline knows to fail would otherwise hide each new bug among its features.
  const { baseline } = context
  const nameOf = (diagnosis: Diagnosis): string => nameTrigger(diagnosis, asker.home)
  baseline.keep(found.map(nameOf))
  const known = baseline.kept.flat()
  const isNew = (diagnosis: Diagnosis): boolean => !known.includes(nameOf(diagnosis))
  const added = found.find((each) => each.blame === 'server' && each.smallest && isNew(each))
  if (added && known.length > 0 && known.length < MAX_DIAGNOSES) {
    baseline.regressed(`it found a fault that the baseline did not have: ${nameOf(added)}`)
  }
  return verdictOf(found, isNew, asker.home, context)
}

const NO_REPLY = ['empty-answer', 'degenerate-output', 'tool-parser-error']
/** A server that loses a reply now and then would be called broken in every few runs on one try. */
const PLAINEST_TRIES = 3

/** Every control fails on a server that says nothing at all, which would leave the blame untold. */
async function findBrokenServer(
  found: Diagnosis[],
  { server, signal }: CaseContext,
): Promise<Verdict | undefined> {
  if (found.some(({ blame }) => blame === 'server')) return undefined
  if (!found.some(({ symptom }) => NO_REPLY.includes(symptom.cause))) return undefined
  const messages = [{ role: 'user', content: 'Say OK.' }] as const
  let defect: Defect | undefined
  for (let trial = 1; trial <= PLAINEST_TRIES; trial++) {
    defect = findDefect(await server.client.send({ messages, maxTokens: 128 }, { signal, trial }))
    if (!defect || !NO_REPLY.includes(defect.cause)) return undefined
  }
  const finding = 'even "Say OK." gets no usable reply'
  return (
    defect && {
      outcome: 'fail',
      cause: defect.cause,
      fault: defect.cause,
      finding,
      message: `${finding}: ${defect.message}`,
    }
  )
}

/** A server may lack an optional feature and say so. To refuse it only beside another is a bug. */
function isUnsupported({ symptom, smallest }: Diagnosis): boolean {
  const { features = [] } = smallest?.sample ?? {}
  const isAlone = features.length === 1 && smallest?.sample.stream === false
  return (
    symptom.error !== undefined &&
    symptom.source === 'server' &&
    isAlone &&
    features[0]?.optional === true
  )
}
