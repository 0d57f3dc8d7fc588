import { basename } from 'node:path'
import type { Api } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { readLogAt } from '../../src/record/read-log.ts'
import type { Verdict } from '../../src/run/case.ts'
import { oneLine } from '../../src/text/printable.ts'
import {
  createComparer,
  decisionOf,
  decisionSchema,
  describeChange,
  describeDamage,
  withoutLabels,
} from './decision.ts'
import type { ReplayContext } from './definition.ts'
import { WHAT } from './entries.ts'
import type { Entry } from './entry.ts'
import { type ChangesSeen, findChange, stableParts } from './find-change.ts'
import { identify } from './identify.ts'
import { findMissedCall } from './missed-call.ts'
import { whyNotReplayed } from './prepare-body.ts'
import { createSender, overflows, type ReplayedReply } from './sender.ts'
import { isAlone, shrinkFailure, symptomOf } from './shrink.ts'

/** What the cases of one run share. */
export interface Shared {
  changesSeen: ChangesSeen
  alwaysCalls: boolean
  /** The symptoms and the requests that have been shrunk. */
  shrunk: Set<string>
}

export async function runEntry(
  entry: Entry,
  shared: Shared,
  context: ReplayContext,
): Promise<Verdict> {
  const { baseline, settings } = context
  const { request, salt } = await readEntry(entry, settings.api)
  const obstacle = whyNotReplayed(request)
  if (obstacle) return { outcome: 'skipped', message: obstacle }

  const sender = createSender(request, context)
  const first = await sender.send().catch((error: unknown) => {
    if (error instanceof InfraError) return error
    throw error
  })
  // A baseline can hold no error, and the gate tells a new skip from an old one.
  // An agent would have compacted a session that grew past this server's window.
  if (overflows(first) && (settings.update || settings.baseline || entry.place.isSession)) {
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

  const decision = decisionOf(first.exchange, salt)
  // A baseline from before stand-ins and kept spellings was recorded on another prompt.
  const form = request.isAsParsed ? undefined : 'as-written'
  const trials = decisionSchema.array().safeParse(baseline.kept).data ?? []
  const passedSo = trials.some(({ defect, tools }) => !defect && tools === decision.tools)
  const defect = first.defect ?? (passedSo ? undefined : findMissedCall(first, shared.alwaysCalls))
  baseline.keep({ ...withoutLabels(decision, first.exchange, salt), form, defect: defect?.cause })
  if (defect) {
    const isKnown = trials.some((trial) => trial.defect === defect.cause)
    const message = isKnown ? defect.message + where : await explain(defect.message)
    return { outcome: 'fail', ...defect, message }
  }

  const past = trials.filter((trial) => trial.form === form)
  if (past.length === 0 && trials.length > 0) {
    context.warn(
      'its decision was not compared, since it is now sent as written and without secrets. Record the baseline again',
    )
  }
  // Replies that were broken, and are now sound, say nothing of what the model used to decide.
  if (past.filter((trial) => trial.defect).length > past.length / 2) return { outcome: 'pass' }
  const decisions = past.map(({ defect: _, form: __, ...parts }) => parts)
  const comparable = createComparer(decisions)
  const kept = decisions.map(comparable)
  const decide = ({ exchange }: ReplayedReply) => comparable(decisionOf(exchange, salt))
  const { sent } = sender
  const askAgain = async () => decide(await sender.send())
  const change = await findChange(
    { id: entry.id, kept, first: decide(first) },
    askAgain,
    shared.changesSeen,
  )
  if (!change) return { outcome: 'pass' }
  const tools = stableParts(kept).find(({ name }) => name === 'tools')?.usual
  const { finding, message } =
    describeDamage(first.exchange, salt, change.part[0], decisions) ??
    describeChange(first.exchange, salt, change.part, tools)
  baseline.regressed(change.evidence)
  if (sent) context.leaveRepro({ requests: [sent] })
  return { outcome: 'fail', cause: 'wrong-behaviour', finding, message: message + where }
}

async function readEntry({ id, place }: Entry, api: Api | undefined) {
  let salt = ''
  function isSame(found: Parameters<typeof identify>[0]): boolean {
    const identity = identify(found)
    salt = identity.salt
    return identity.id === id
  }
  return { request: await readLogAt(place, WHAT, isSame, api), salt }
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
