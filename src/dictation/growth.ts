import type { SentRequest } from '../run/request-log.ts'
import { shrinkRequest } from '../shrink/shrink-request.ts'
import type { Answered, Asker } from './asker.ts'
import { build, type MarkedText, PADDING } from './build.ts'
import { type Feature, fits, plainSample, type Sample } from './sample.ts'
import { breach, type SampleResult } from './symptom.ts'

const countOf = ({ exchange }: Answered): number => exchange?.reply.usage.promptTokens ?? Number.NaN

/** A request that an outage left uncounted must not pass for one that grew as it should. */
async function submit(asker: Asker, sample: Sample, padded?: number[]): Promise<Answered> {
  const answered = await asker.submit(sample, padded)
  if (!answered.exchange) await asker.checkServes()
  return answered
}

const MIN_GROWTH = 6

/** The counts of a plain question, without the padding and with it. */
function countPadding(asker: Asker, like: Pick<Sample, 'api' | 'seed'>): Promise<[number, number]> {
  return asker.once(`counts ${like.api}`, async () => {
    const sample = plainSample(like, 'recall')
    return [countOf(await submit(asker, sample)), countOf(await submit(asker, sample, [0]))]
  })
}

/** The tokens that the padding adds to a question. `undefined` if the counts cannot be trusted. */
export function growthOfPadding(asker: Asker, like: Sample): Promise<number | undefined> {
  return asker.once(`padding ${like.api}`, async () => {
    const [plain, longer] = await countPadding(asker, like)
    // Some servers leave cached tokens out, so that the third count is not the first.
    const again = countOf(await submit(asker, plainSample(like, 'recall')))
    return plain === again && longer - plain >= MIN_GROWTH ? longer - plain : undefined
  })
}

const SAID_TWICE: Feature = {
  title: 'a note that is given twice',
  apply(draft) {
    draft.lead = `${draft.part('the question', 'spoken')} `.repeat(2)
  },
}

const timesListed = ({ exchange }: Answered, { code }: MarkedText): number =>
  (exchange?.reply.content ?? '').split(code).length - 1

/** Whether the reply itself shows each part to be in the prompt, and not twice, so that no count is needed. */
async function showsEachPart(asker: Asker, answered: Answered): Promise<boolean> {
  const { parts, sample } = answered.built
  if (!parts.every((part) => timesListed(answered, part) === 1)) return false
  if (!parts.some(({ spoken }) => spoken)) return true
  if (sample.task !== 'recall') return false
  return asker.once('lists repeats', async () => {
    const plain = plainSample({ api: asker.home, seed: sample.seed }, 'recall')
    const control = await asker.ask({ ...plain, features: [SAID_TWICE] })
    return control.built.parts.every((part) => timesListed(control, part) === 2)
  })
}

/** Whether one more request, with every part padded, counts what it should. */
async function growsInAll(asker: Asker, answered: Answered): Promise<boolean> {
  const { parts, sample } = answered.built
  // One tokenizer serves every API, and only a count that looks wrong needs more proof.
  const [plain, longer] = await countPadding(asker, { api: asker.home, seed: sample.seed })
  const due = longer - plain >= MIN_GROWTH ? longer - plain : await growthOfPadding(asker, sample)
  if (due === undefined || !(countOf(answered) > 0)) return false
  const grown = countOf(await submit(asker, sample, [...parts.keys()])) - countOf(answered)
  return Math.abs(grown - due * parts.length) < due / 3
}

/** The same prompt with the task of listing its codes. */
export function asRecall(sample: Sample): Sample {
  const recall: Sample = { ...sample, task: 'recall', stream: false }
  return { ...recall, features: sample.features.filter((feature) => fits(feature, recall)) }
}

/**
 * Finds parts of a request that never reach the prompt, or reach it twice. The count of prompt
 * tokens has to grow with each, whatever the model then does. `answered` is the sample's reply.
 * With `keepsTask`, the features that only its own task can have stay in.
 */
export async function observeGrowth(
  asker: Asker,
  sample: Sample,
  answered?: Answered,
  keepsTask = false,
): Promise<SampleResult> {
  const nothing = { symptoms: [], requests: [] }
  if (build(sample).parts.length === 0) return nothing
  if (answered && ((await showsEachPart(asker, answered)) || (await growsInAll(asker, answered))))
    return nothing
  const due = await growthOfPadding(asker, sample)
  if (due === undefined) return nothing

  const recall = keepsTask ? { ...sample, stream: false } : asRecall(sample)
  const plain = await submit(asker, recall)
  if (Number.isNaN(countOf(plain))) return nothing
  for (const [index, part] of plain.built.parts.entries()) {
    const padded = await submit(asker, recall, [index])
    const grown = countOf(padded) - countOf(plain)
    const isDoubled = part.spoken && grown > due * (5 / 3)
    if (!isDoubled && !(grown < due / 3 && (await isUnseen(asker, recall, part)))) continue
    const effect = `${part.what} ${isDoubled ? 'reaches the prompt twice' : 'never reaches the prompt'}`
    const detail =
      `${PADDING.length} more characters there add ${grown} prompt tokens, ` +
      `where in a question they add ${due}`
    return {
      symptoms: [
        {
          ...breach(isDoubled ? 'growth twice' : 'growth none', effect, detail),
          suspect: part.owner,
          sign: isDoubled
            ? { is: 'prompt-tokens', added: true, min: 0, max: due * (5 / 3) }
            : { is: 'prompt-tokens', added: true, min: due / 3 },
        },
      ],
      requests: [...plain.requests, ...padded.requests],
    }
  }
  return nothing
}

/** A gateway may count only some of what it passes on. */
async function isUnseen(asker: Asker, recall: Sample, { code }: MarkedText): Promise<boolean> {
  const { exchange } = await asker.ask(recall)
  return !exchange?.reply.content.includes(code)
}

/** The same pair of requests, less whatever of their bodies the missing growth does not need. */
export async function trimPair(
  asker: Asker,
  sample: Sample,
  { requests }: SampleResult,
): Promise<SentRequest[]> {
  const built = build(sample)
  const due = (await growthOfPadding(asker, sample)) ?? 0
  let pair = requests
  await shrinkRequest({
    body: JSON.parse(String(requests.at(-1)?.body)),
    budget: 20,
    keepTexts: true,
    async stillFails(body) {
      const text = JSON.stringify(body)
      if (!text.includes(PADDING)) return false
      const plain = await asker.send(built, { body: JSON.parse(text.replace(PADDING, '')) })
      const padded = await asker.send(built, { body })
      const fails = countOf(padded) - countOf(plain) < due / 3
      if (fails) pair = [...plain.requests, ...padded.requests]
      return fails
    },
  })
  return pair
}
