import { allEnded } from '../all-ended.ts'
import { findCallMarkup } from '../client/leaks.ts'
import { THINKING_MARK } from '../client/thinking.ts'
import type { Reply } from '../client/types.ts'
import type { Answered, Asker } from './asker.ts'
import { copyAsText, readTokens } from './copying.ts'
import { TOOL_DESCRIPTION } from './features/keywords.ts'
import { findForce } from './forcing.ts'
import { growthOfPadding, observeGrowth } from './growth.ts'
import type { Feature } from './sample.ts'
import type { Smallest } from './smallest.ts'
import { findAlike, flawIn, miscopyIn, type Symptom } from './symptom.ts'

export interface Judgement {
  blame: 'server' | 'model' | 'cannot tell'
  /** One or more sentences. */
  evidence: string
}

export const server = (evidence: string): Judgement => ({ blame: 'server', evidence })
export const model = (evidence: string): Judgement => ({ blame: 'model', evidence })
export const unknown = (evidence: string): Judgement => ({ blame: 'cannot tell', evidence })

/** A model that errs in half its calls gets through these and their twins once in 16,000 times. */
const WORDINGS = [1, 2, 3, 4, 5, 6, 7]

/** Whether the sample fails, and its twin does not, whatever words stand around the trigger. */
export async function holdsInAnyWording(
  asker: Asker,
  { sample, twin, eitherMode }: Smallest,
  symptom: Symptom,
): Promise<boolean> {
  async function holdsIn(wording: number): Promise<boolean> {
    // Where a stream is cut depends on the words of the reply, so a fault of one mode keeps those.
    const change = { wording, seed: sample.seed + (eitherMode ? wording : 0) }
    if (!findAlike(await asker.ask({ ...sample, ...change }, symptom), symptom)) return false
    const plain = twin && (await asker.ask({ ...twin, ...change }))
    if (!plain) return true
    return eitherMode ? plain.exchange !== undefined && !findAlike(plain, symptom) : !flawIn(plain)
  }
  // Chance mostly shows in the first two, which spares the rest.
  for (const wordings of [WORDINGS.slice(0, 2), WORDINGS.slice(2)]) {
    if ((await allEnded(wordings.map(holdsIn))).includes(false)) return false
  }
  return true
}

export const MODES_DISAGREE = server(
  `Streamed and unstreamed replies to one prompt disagree, in ${WORDINGS.length + 1} wordings of it.`,
)

/** What a failed plain-text copy shows. */
export function judgeCopy(copy: Symptom, { built }: Answered, { argument }: Symptom): Judgement {
  const dictated = JSON.stringify(argument?.due ?? [built.calls, built.text])
  const evidence = `As plain text, with no tools, it fails too: ${copy.detail.replace(/\.$/, '')}.`
  const hasMarks =
    findCallMarkup(dictated) ||
    dictated.search(THINKING_MARK) >= 0 ||
    /<\|.*\|>|<\/s>/.test(dictated)
  const isCopy = ['text', 'truncated'].includes(copy.kind)
  return isCopy && !hasMarks ? model(evidence) : unknown(evidence)
}

/** Judges the smallest failing dictation of a model that is known to copy well. */
export async function judgeDictation(
  asker: Asker,
  smallest: Smallest,
  answered: Answered,
  symptom: Symptom,
): Promise<Judgement> {
  const { sample, twin, eitherMode } = smallest
  if (!(await holdsInAnyWording(asker, smallest, symptom))) {
    if (symptom.kind === 'unseen') return model('In other words, the model repeats that code.')
    return unknown(
      'It comes and goes with the wording, so it may be the model, or a fault that strikes now and then.',
    )
  }
  if (!eitherMode) return MODES_DISAGREE
  if (symptom.error || symptom.cause === 'tool-parser-error') {
    return server('The error comes in every wording, from a model that copies well.')
  }
  if (sample.task !== 'recall') {
    const copy = await copyAsText(asker.ask, answered, symptom)
    if (copy) return judgeCopy(copy, answered, symptom)
  }
  const tokens = await readTokens(asker, sample, symptom)
  if (tokens === 'wrong') return model("The model's own tokens do not hold the right value.")
  if (symptom.source === 'choice') return judgeChoice(asker, smallest, answered, symptom)

  const forced = await (await findForce(asker, sample))?.(sample)
  const isWhole =
    forced?.built.sample.features.length === sample.features.length && sample.api === 'chat'
  if (forced && findAlike(forced, symptom)) return server(FORCED)
  if (forced && isWhole && tokens !== 'right') return model(FORCED_RIGHT)
  if (tokens === 'right') return server(TOKENS_RIGHT)
  if (twin) {
    return server(
      `It fails in ${WORDINGS.length + 1} wordings, while a plain twin of the request is right` +
        `${sample.task === 'recall' ? '' : ', and so is the same value as plain text'}.`,
    )
  }
  return leaksWholeCall(answered, symptom)
    ? server('The model wrote the whole call, and copies well.')
    : unknown('Even the plainest request fails so, though the model copies plain text well.')
}

export const FORCED = 'It happens when the output is forced, so the model has no part in it.'
export const FORCED_RIGHT = 'With the output forced, the same reply arrives right.'
export const TOKENS_RIGHT = "The model's own tokens hold the right value."

function leaksWholeCall({ built, exchange }: Answered, { cause }: Symptom): boolean {
  const text = `${exchange?.reply.reasoning?.text}${exchange?.reply.content}`
  const words = built.calls.flatMap(({ name, args }) => [name, ...Object.entries(args).flat()])
  return cause === 'leaked-tool-call' && words.every((word) => text.includes(String(word)))
}

/** A model may decline a part of its task, so only the server's own counts can show that it did not. */
async function judgeChoice(
  asker: Asker,
  { sample }: Smallest,
  answered: Answered,
  symptom: Symptom,
): Promise<Judgement> {
  if (symptom.kind === 'unseen') {
    return (await growthOfPadding(asker, sample)) === undefined
      ? server('The model reads the same code in a question, in every wording.')
      : unknown('The prompt grows with that part, yet the model does not repeat it.')
  }
  if (symptom.kind === 'no-call') {
    const features = [
      TOOL_DESCRIPTION,
      ...sample.features.filter((feature) => feature !== TOOL_DESCRIPTION),
    ]
    const [lost] = (await observeGrowth(asker, { ...sample, features }, undefined, true)).symptoms
    if (lost) return server(`The tool is not in the prompt: ${lost.detail}.`)
  }
  const forced = await (await findForce(asker, sample))?.(sample)
  if (forced && findAlike(forced, symptom)) return server(FORCED)
  const surplus = symptom.kind.startsWith('lost-') ? await surplusOf(asker, answered) : 0
  return surplus >= MIN_SURPLUS
    ? server(`The model wrote ${surplus} tokens more than a reply of what arrived takes.`)
    : unknown('The model may have chosen so, and nothing shows that it did not.')
}

const MIN_SURPLUS = 3

/** Output tokens that nothing in the reply accounts for. Reasoning would blur the count. */
async function surplusOf(asker: Asker, { exchange, built }: Answered): Promise<number> {
  if (!exchange || exchange.reply.reasoning) return 0
  const { reply } = exchange
  const asArrived: Feature = {
    title: '',
    apply(draft) {
      draft.preamble = undefined
      draft.otherCalls.splice(reply.calls.length - 1)
    },
  }
  const control = await asker.ask({
    ...built.sample,
    features: [...built.sample.features, asArrived],
  })
  const other = control.exchange?.reply
  if (!other?.usage.completionTokens || miscopyIn(control)) return 0
  const lengthOf = ({ content, calls }: Reply): number =>
    content.length + calls.map((call) => call.name + call.arguments).join('').length
  // What arrived may be the longer, and no character takes more than a token.
  const further = Math.max(0, lengthOf(reply) - lengthOf(other))
  return (reply.usage.completionTokens ?? 0) - other.usage.completionTokens - further
}
