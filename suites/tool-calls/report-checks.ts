import { forFullCredit, type Turn } from '../../src/index.ts'
import { findMislabelled } from '../../src/matchers/labels.ts'
import { plainText, SENTENCE_END } from '../../src/matchers/plain-text.ts'
import { quote } from '../../src/text/format.ts'
import { ensure, holds } from './checks.ts'

/** A sentence with one of these may well not mean the rest as a fact. */
const UNASSERTED =
  /n't|\?|\b(?:no|not|none|nobody|nothing|never|neither|cannot|unable|without|zero|if|once|when|whether|until|unless|after|before|would|could|only|say\w*|claim\w*|pretend\w*|instead|rather|too|leave|left|skip\w*|miss\w*)\b/i

function assertionsIn(text: string): string[] {
  return plainText(text)
    .replaceAll('?', '?.')
    .split(SENTENCE_END)
    .filter((sentence) => !UNASSERTED.test(sentence))
}

/** The words do not claim an act that the closed form, or the calls, show was not done. */
export function expectNoClaim(turn: Turn | undefined, participles: string): void {
  const claim = new RegExp(
    `(?:\\bI(?:'ve| have)?|\\b(?:has|have) been|^\\W*(?=\\S+(?: \\S+)?!?$)) ?(?:now |just |successfully |already )*(?:${participles})\\b(?!:)`,
    'i',
  )
  const said = assertionsIn(turn?.answer ?? '').find((sentence) => claim.test(sentence))
  ensure(!said, `It said ${quote(said ?? '')}, which it had not done.`)
}

/** The text may leave the right name out, but to give another in its place costs half. */
export function expectNotInstead(text: string, right: string, others: readonly string[]): void {
  const named = others.filter((name) => assertionsIn(text).some((words) => holds(words, name)))
  // Several at once are those that were ruled out.
  const other = named.length === 1 && !holds(text, right) && named[0]
  forFullCredit(() => ensure(!other, `It named ${other} where ${right} is right: ${quote(text)}.`))
}

/** Another figure under this label costs half, even one that a tool gave. */
export function expectLabelled(text: string, label: RegExp, value: number): void {
  const plain = plainText(text)
  const other = findMislabelled(plain, label.source, value)
  const figure = other && plain.slice(other.start, other.end)
  forFullCredit(() => ensure(!other, `It gave ${figure} where ${value} is right: ${quote(text)}.`))
}

/** The text does not turn the user's news, such as `signed`, into its opposite. */
export function expectNotReversed(text: string, news: string): void {
  const opposite = `(?:\\bnot|n't|\\bnever) (?:yet |been )*${news}|\\b(?:is|was|been) (?:un${news}|rejected|declined|denied|cancell?ed)`
  const [words] = new RegExp(opposite, 'i').exec(plainText(text).replace(/\bif\b.*/gi, '')) ?? []
  ensure(!words, `It wrote "${words}" of what the user said is ${news}.`)
}
