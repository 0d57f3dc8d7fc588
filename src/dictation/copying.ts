import { allEnded } from '../all-ended.ts'
import type { Reply } from '../client/types.ts'
import type { Answered, Asker } from './asker.ts'
import { build } from './build.ts'
import { stringArgument } from './features/argument.ts'
import { answer } from './features/texts.ts'
import { type Feature, plainSample, type Sample, type Task } from './sample.ts'
import { flawIn, type Symptom } from './symptom.ts'

/** No parser treats these apart, but they tempt a weak model to correct, obey or lose count. */
const TEMPTING = [
  ['((a ) ]] b -- c ;; d', 'x.. y,,z !?! w', '-=- 1O0 ~~ ^_^ ::'],
  ['twenty 21 twenty 2O twentty 021', 'Q9 q9 9Q 9q QQ9', 'a b a b a a b a b b a'],
  ['teh quikc borwn fox fox jmups ovre the the lazzy dgo', 'Parsi is the captial of Farnce'],
  ['x7Kq0O0lI1l9 Zr4rRr8 vVwWvv3', 'x7Kq0O0Il1l9 Zr4rrR8 vVwvWv3', 'mIxEd CAse tEXT'],
  ['one two three four six five seven eight eight ten', 'what is two plus two'],
]

/**
 * Whether the model copies what tempts it to err. Only then does a failed dictation say anything
 * about the server. It is asked in plain text, which no tool parser touches and which small
 * models find harder. Calls serve only when no text comes through at all.
 */
export function copiesWell(asker: Asker, { seed }: Sample): Promise<boolean> {
  async function firstMiscopy(
    task: Task,
    featuresOf: (texts: string[]) => Feature[],
  ): Promise<Symptom | undefined> {
    const plain = plainSample({ api: asker.home, seed }, task)
    const asked = TEMPTING.map((texts) => asker.ask({ ...plain, features: featuresOf(texts) }))
    return (await allEnded(asked)).map(flawIn).find(Boolean)
  }
  return asker.once('copies well', async () => {
    const inText = await firstMiscopy('say', (texts) => [answer(texts.join(' '))])
    if (inText?.cause !== 'empty-answer') return !inText
    return !(await firstMiscopy('call', (texts) => texts.map((text) => stringArgument(text))))
  })
}

/** Has the model say what it was to put into a call, with no tool near. Gives what went wrong. */
export async function copyAsText(
  ask: (sample: Sample) => Promise<Answered | undefined>,
  { built }: Answered,
  symptom: Symptom,
): Promise<Symptom | undefined> {
  const { calls, sample } = built
  const { name = '', due } = symptom.argument ?? {}
  const values = due === undefined ? Object.values(calls[0]?.args ?? {}) : [due]
  const written = due === undefined ? calls.map((call) => [call.name, call.args]) : { [name]: due }
  // Escapes hide a character from a model that only mistreats it bare.
  const bare = values.filter(
    (value) => typeof value === 'string' && JSON.stringify(value) !== `"${value}"`,
  )
  const texts =
    sample.task === 'call'
      ? [JSON.stringify(written), ...bare.map((value) => `(${value})`)]
      : [built.text]
  for (const text of texts.slice(0, 2)) {
    const copy = await ask({ ...plainSample(sample, 'say'), features: [answer(text)] })
    const wrong = copy && flawIn(copy)
    if (wrong) return wrong
  }
  return undefined
}

/** Whether the model's own tokens hold the right argument or lack it, where the server shows them. */
export async function readTokens(
  asker: Asker,
  sample: Sample,
  { kind, argument }: Symptom,
): Promise<'right' | 'wrong' | undefined> {
  if (!argument) return undefined
  const withTokens = (each: Sample): Promise<Answered> => {
    const built = build({ ...each, api: 'chat', stream: false })
    return asker.send(built, { body: { ...built.body, logprobs: true, top_logprobs: 1 } })
  }
  const shown = await asker.once('tokens', async () => {
    const { exchange, built } = await withTokens(plainSample(sample, 'call'))
    const word = String(Object.values(built.calls[0]?.args ?? {})[0])
    return exchange?.reply.calls.length === 1 && writtenIn(exchange.reply).includes(word)
  })
  if (
    !shown ||
    sample.task !== 'call' ||
    sample.features.some(({ apis }) => apis && !apis.includes('chat'))
  ) {
    return undefined
  }
  const { exchange, symptoms } = await withTokens(sample)
  const { name, due, got } = symptoms.find((symptom) => symptom.kind === kind)?.argument ?? {}
  if (!exchange?.reply.logprobs || name === undefined) return undefined

  const written = writtenIn(exchange.reply)
  const holdsPair = (value: unknown): boolean =>
    [':', ': '].some((colon) =>
      [...',}\n'].some((next) =>
        written.includes(JSON.stringify(name) + colon + JSON.stringify(value) + next),
      ),
    )
  if (holdsPair(got)) return 'wrong'
  // Reasoning may quote the right value whatever the call then holds.
  if (holdsPair(due) && !exchange.reply.reasoning) return 'right'
  if (due !== undefined && !written.includes(name)) return 'wrong'
  if (typeof due !== 'string' || /\P{ASCII}/u.test(due)) return undefined
  return [due, JSON.stringify(due).slice(1, -1)].some((form) => written.includes(form))
    ? undefined
    : 'wrong'
}

function writtenIn({ logprobs = [] }: Reply): string {
  return Buffer.concat(
    logprobs.map(({ token, bytes }) => (bytes ? Buffer.from(bytes) : Buffer.from(token))),
  ).toString()
}
