import type { SentRequest } from '../../src/run/request-log.ts'
import { shrinkRequest } from '../../src/shrink/shrink-request.ts'
import type { Answered, Asker } from './asker.ts'
import { PADDING, type Part } from './build.ts'
import { fits, plainSample, type Sample } from './sample.ts'
import { breach, type Observation } from './symptom.ts'

const countOf = ({ exchange }: Answered): number => exchange?.reply.usage.promptTokens ?? Number.NaN

/** A request that an outage left uncounted must not pass for one that grew as it should. */
async function submit(asker: Asker, sample: Sample, padded?: number[]): Promise<Answered> {
  const answered = await asker.submit(sample, padded)
  if (!answered.exchange) await asker.checkServes()
  return answered
}

const MIN_GROWTH = 6

/** The tokens that the padding adds to a question. `undefined` if the counts cannot be trusted. */
export function growthOfPadding(asker: Asker, like: Sample): Promise<number | undefined> {
  return asker.once(`padding ${like.api}`, async () => {
    const sample = plainSample(like, 'recall')
    const counts: number[] = []
    // Some servers leave cached tokens out, so that the third count is not the first.
    for (const padded of [[], [0], []]) counts.push(countOf(await submit(asker, sample, padded)))
    const [plain = 0, longer = 0, again] = counts
    return plain === again && longer - plain >= MIN_GROWTH ? longer - plain : undefined
  })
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
): Promise<Observation> {
  const nothing = { symptoms: [], requests: [] }
  const { parts } = asker.build(sample)
  const due = parts.length > 0 ? await growthOfPadding(asker, sample) : undefined
  if (due === undefined) return nothing
  if (answered && countOf(answered) > 0) {
    const grown = countOf(await submit(asker, sample, [...parts.keys()])) - countOf(answered)
    if (Math.abs(grown - due * parts.length) < due / 3) return nothing
  }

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
        },
      ],
      requests: [...plain.requests, ...padded.requests],
    }
  }
  return nothing
}

/** A gateway may count only some of what it passes on. */
async function isUnseen(asker: Asker, recall: Sample, { code }: Part): Promise<boolean> {
  const { exchange } = await asker.ask(recall)
  return !exchange?.reply.content.includes(code)
}

/** The same pair of requests, less whatever of their bodies the missing growth does not need. */
export async function trimPair(
  asker: Asker,
  sample: Sample,
  { requests }: Observation,
): Promise<SentRequest[]> {
  const built = asker.build(sample)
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
