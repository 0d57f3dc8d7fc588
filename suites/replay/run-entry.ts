import { basename } from 'node:path'
import { InfraError } from '../../src/errors.ts'
import { readLogAt } from '../../src/record/read-log.ts'
import type { Verdict } from '../../src/run/case.ts'
import { oneLine } from '../../src/text/printable.ts'
import { decisionOf, decisionSchema, describeChange } from './decision.ts'
import type { ReplayContext } from './definition.ts'
import { type Entry, WHAT } from './entries.ts'
import { findChange, type Sightings, stableParts } from './find-change.ts'
import { identify } from './identify.ts'
import { type Prefills, prefillInTurn } from './in-turn.ts'
import { whyNotReplayed } from './prepare-body.ts'
import { type Answer, createSender, overflows } from './sender.ts'
import { isAlone, shrinkFailure, symptomOf } from './shrink.ts'

/** What the cases of one run share. */
export interface Shared {
  sightings: Sightings
  prefills: Prefills
  /** The symptoms and the requests that have been shrunk. */
  shrunk: Set<string>
}

export async function runEntry(
  entry: Entry,
  shared: Shared,
  context: ReplayContext,
): Promise<Verdict> {
  const { baseline, settings } = context
  const request = await readLogAt(entry.place, WHAT, (found) => identify(found).id === entry.id)
  const { salt } = identify(request)
  const obstacle = whyNotReplayed(request)
  if (obstacle) return { outcome: 'skipped', message: obstacle }

  const sender = createSender(request, context)
  const first = await prefillInTurn(entry, shared.prefills, sender.send).catch((error: unknown) => {
    if (error instanceof InfraError) return error
    throw error
  })
  // A baseline can hold no error, and the gate tells a new skip from an old one.
  if (overflows(first) && (settings.update || settings.baseline)) {
    return { outcome: 'skipped', message: "the request does not fit the server's window" }
  }
  const where = `\n  The request is at ${nameOf(entry)}.`
  const explain = async (message: string): Promise<string> => {
    const symptom = symptomOf(first)
    const isDue = symptom && takeTurnToShrink(symptom, entry, shared, context)
    const found = isDue && (await shrinkFailure(sender, symptom, context))
    return `${message}${where}${found ? ` ${found}` : ''}`
  }
  if (first instanceof InfraError) {
    first.message = await explain(first.message)
    throw first
  }

  const decide = ({ exchange }: Answer) => decisionOf(exchange, salt)
  baseline.keep({ ...decide(first), ...(first.defect && { defect: first.defect.cause }) })
  const past = decisionSchema.array().safeParse(baseline.kept).data ?? []
  if (first.defect) {
    const { cause, message } = first.defect
    const isKnown = past.some(({ defect }) => defect === cause)
    return { outcome: 'fail', cause, message: isKnown ? message + where : await explain(message) }
  }

  const kept = past.map(({ defect: _, ...decision }) => decision)
  // Replies that were broken, and are now sound, say nothing of what the model used to decide.
  if (past.filter(({ defect }) => defect).length > past.length / 2) return { outcome: 'pass' }
  const { sent } = sender
  const askAgain = async () => decide(await sender.send())
  const change = await findChange(
    { id: entry.id, kept, first: decide(first) },
    askAgain,
    shared.sightings,
  )
  if (!change) return { outcome: 'pass' }
  const tools = stableParts(kept).find(({ name }) => name === 'tools')?.usual
  const { finding, message } = describeChange(first.exchange, salt, change.part, tools)
  baseline.regressed(change.evidence)
  if (sent) context.leaveRepro({ requests: [sent] })
  return { outcome: 'fail', cause: 'wrong-behaviour', finding, message: message + where }
}

const nameOf = ({ place }: Entry): string => oneLine(`${basename(place.path)}:${place.line}`)

/** One fault is shrunk once, and again for a case that is run alone. */
function takeTurnToShrink(
  symptom: string,
  { id }: Entry,
  { shrunk }: Shared,
  context: ReplayContext,
): boolean {
  const { settings, baseline, cache } = context
  const key = isAlone(context) ? id : symptom
  const isExperiment = cache !== settings.cache
  if (baseline.recording || isExperiment || shrunk.has(key)) return false
  shrunk.add(key)
  return true
}
