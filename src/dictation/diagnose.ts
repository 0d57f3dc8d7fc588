import { isDeepStrictEqual } from 'node:util'
import { parseArguments } from '../client/defects.ts'
import { digest } from '../digest.ts'
import type { Answered, Asker } from './asker.ts'
import { copiesWell, copyAsText, readTokens } from './copying.ts'
import { findForce } from './forcing.ts'
import { asRecall, growthOfPadding, observeGrowth, trimPair } from './growth.ts'
import {
  FORCED,
  FORCED_RIGHT,
  holdsInAnyWording,
  type Judgement,
  judgeCopy,
  judgeDictation,
  MODES_DISAGREE,
  model,
  server,
  TOKENS_RIGHT,
  unknown,
} from './judge.ts'
import type { Feature, Sample } from './sample.ts'
import { findSmallest, type Smallest } from './smallest.ts'
import { findAlike, flawIn, miscopyIn, type SampleResult, type Symptom } from './symptom.ts'

/** Whose fault a symptom is, and the smallest request that was seen to show it. */
export interface DictationDiagnosis extends Judgement {
  symptom: Symptom
  seen: SampleResult
  /** Missing when the trigger is not known, as with a model that does not do as it is told. */
  smallest?: Smallest
  /** Features in which any further damage is the model's too. */
  cleared?: Feature[]
}

/** What an inquiry found. One that shrank the request also has a symptom and a reply of its own. */
type Inquiry = Judgement & Partial<DictationDiagnosis>

export async function diagnose(
  asker: Asker,
  first: Answered,
  symptom: Symptom,
): Promise<DictationDiagnosis> {
  return { symptom, seen: first, ...(await inquire(asker, first, symptom)) }
}

async function inquire(asker: Asker, first: Answered, symptom: Symptom): Promise<Inquiry> {
  const { sample } = first.built
  if (symptom.kind.startsWith('growth')) {
    const counted = { name: 'counted', ask: (each: Sample) => observeGrowth(asker, each) }
    const found = await findSmallest(asker, counted, asRecall(sample), symptom)
    const evidence = "The server's own count of the prompt shows it, whatever the model does."
    if (!found) return unknown('The counts do not repeat.')
    const { seen, smallest } = found
    const key = `pair ${digest(String(seen.requests.at(-1)?.body))}`
    const requests = await asker.once(key, () => trimPair(asker, smallest.sample, seen))
    return { ...found, seen: { ...seen, requests }, ...server(evidence) }
  }
  // llama.cpp words a history that it cannot read as a failure of its parser.
  const mayBeHistory =
    symptom.cause === 'tool-parser-error' &&
    first.built.messages.some(({ role }) => role === 'tool')
  if (symptom.error || mayBeHistory) {
    const refused = await diagnoseRefusal(asker, first, symptom)
    if (refused) return refused
  }
  const isSure = symptom.source === 'server'
  const isReliable = await copiesWell(asker, sample)
  if (!isReliable) {
    return isSure
      ? server(NO_MODEL)
      : diagnoseUnreliable(asker, first, { ...symptom, suspect: undefined })
  }

  // A value that the model cannot even say is not worth a search.
  const copy = symptom.argument && (await copyAsText(asker.ask, first, symptom))
  const early = copy && judgeCopy(copy, first, symptom)
  if (early?.blame === 'model') return early

  const proven = await asker.once('proven kinds', async () => new Set<string>())
  const isSteady = proven.has(symptom.kind) || (await comesAgain(asker, sample, symptom))
  const found =
    isSteady &&
    (await findSmallest(
      asker,
      { name: 'dictated', ask: (each) => asker.ask(each, symptom) },
      sample,
      symptom,
    ))
  if (symptom.error) await asker.checkServes()
  if (!found) {
    if (symptom.error) throw symptom.error
    return isSure ? server(NO_MODEL) : unknown('It does not come again.')
  }
  // One bug turns many cases red, and they all shrink to the same request.
  const key = `judged ${asker.trial} ${digest([found.seen.built.body, found.smallest.eitherMode, symptom.kind])}`
  const judgement = isSure
    ? server(NO_MODEL)
    : await asker.once(key, () => judgeDictation(asker, found.smallest, found.seen, found.symptom))
  if (judgement.blame === 'server') proven.add(symptom.kind)
  return { ...found, ...judgement }
}

const REPEATS = 3

/** A repeat is cached and a smaller request is not, and chance would lead a search anywhere. */
export async function comesAgain(asker: Asker, sample: Sample, symptom: Symptom): Promise<boolean> {
  for (let count = 0; count < REPEATS; count++) {
    if (!findAlike(await asker.ask(sample, symptom), symptom)) return false
  }
  return true
}

const NO_MODEL = 'No model can bring that about.'

/** An error that comes before any output is about the request. An outage is thrown. */
async function diagnoseRefusal(
  asker: Asker,
  first: Answered,
  symptom: Symptom,
): Promise<Inquiry | undefined> {
  const { sample } = first.built
  await asker.checkServes()
  if (!findAlike(await asker.submit(sample), symptom)) {
    if (!symptom.error || findAlike(await asker.ask(sample), symptom)) return undefined
    throw symptom.error
  }
  const found = await findSmallest(asker, { name: 'submitted', ask: asker.submit }, sample, symptom)
  // The client itself may have been shut out meanwhile.
  await asker.checkServes()
  if (!found && symptom.error) throw symptom.error
  return (
    found && {
      ...found,
      ...server('The request is valid, and a plain one is answered before and after it.'),
    }
  )
}

/** A model that miscopies fails dictations on any server, so only evidence that leaves it out counts. */
async function diagnoseUnreliable(
  asker: Asker,
  first: Answered,
  symptom: Symptom,
): Promise<Inquiry> {
  const { sample } = first.built
  const otherwise = (each: Sample): Promise<Answered> =>
    asker.ask({ ...each, stream: !each.stream }, symptom)
  // No way of sending a reply makes it longer.
  const whole = sample.stream && symptom.kind !== 'truncated' ? await otherwise(sample) : first
  if (!flawIn(whole)) {
    const contrast = async (each: Sample): Promise<Answered | undefined> => {
      const seen = await asker.ask(each, symptom)
      return findAlike(seen, symptom) && !flawIn(await otherwise(each)) ? seen : undefined
    }
    const found =
      (await contrast(sample)) &&
      (await findSmallest(
        asker,
        { name: `contrasted ${symptom.kind}`, ask: contrast },
        sample,
        symptom,
      ))
    if (
      found?.smallest.eitherMode === false &&
      (await holdsInAnyWording(asker, found.smallest, symptom))
    ) {
      return { ...found, ...MODES_DISAGREE }
    }
  }
  if (sample.task === 'recall') {
    const isCounted = (await growthOfPadding(asker, sample)) !== undefined
    return isCounted
      ? model('The prompt grows with each part of the history.')
      : unknown(`${MISCOPIES}.`)
  }

  const force = await findForce(asker, sample)
  const forced = await force?.(sample)
  const wrong = forced && miscopyIn(forced)
  if (forced && !wrong) {
    // Unless the stream does damage of its own, that speaks for each argument that was forced.
    const isAlike = symptom.argument && isDeepStrictEqual(argumentsIn(first), argumentsIn(whole))
    const cleared = isAlike ? [...forced.built.owners.values()] : undefined
    return { ...model(FORCED_RIGHT), cleared }
  }
  const found =
    force &&
    wrong &&
    (await findSmallest(asker, { name: 'forced', ask: force }, forced.built.sample, wrong))
  // A value that cannot even be forced as plain text is beyond the route.
  if (found && !(await copyAsText(force, found.seen, found.symptom)))
    return { ...found, ...server(FORCED) }

  if (symptom.kind === 'truncated' && outgrowsBudget(first))
    return model('Even the right reply would not fit the budget.')
  const copy = await copyAsText(asker.ask, first, symptom)
  if (copy) return judgeCopy(copy, first, symptom)
  const tokens = await readTokens(asker, sample, symptom)
  if (tokens === 'wrong') return model("The model's own tokens do not hold the right value.")
  if (tokens === 'right') return server(TOKENS_RIGHT)
  return unknown(`${MISCOPIES}, and this server gives no way to force its output or to read it.`)
}

const argumentsIn = ({ exchange }: Answered): unknown => exchange?.reply.calls.map(parseArguments)

/** More than a tokenizer gets out of dictated JSON or short words. */
const CHARACTERS_PER_TOKEN = 4

function outgrowsBudget({ built: { sample, calls, text }, exchange }: Answered): boolean {
  const { length } = sample.task === 'call' ? JSON.stringify(calls) : text
  return length / CHARACTERS_PER_TOKEN > (exchange?.request.maxTokens ?? Number.POSITIVE_INFINITY)
}

const MISCOPIES = 'The model miscopies plain text'
