import { statedAnswers, withoutMarkup } from '../graded/stated-answer.ts'

export const LETTERS = [...'ABCDEFGHIJ']

const LEADING = /^(?:(?:[Oo]ption|[Cc]hoice|[Ll]etter) )?[([]?([A-J]|[a-j](?=[).]|$))(?![\w'’])/
const HEDGE = /^\W*[A-J]\W*(?:or|and|[,/])\W*[A-J]\b(?! [a-z])/
/** At the start of a line, "A" and "I" are words unless a mark follows. */
const LABELLED =
  /^(?:(?:Option|Choice) )?\(?([A-J]|[a-j]$)(?:[).:]|\s*$| [-–—] | is (?:the )?(?:correct|right))/

const MENTION = /\(([A-J])\)|\b(?:[Oo]ption|[Cc]hoice|is|choose|pick|with) ([A-J])\b(?! [a-z])/g

/** The letter that a reply picks. `undefined` when it picks none, or several. */
export function chosenLetter(reply: string, choices: readonly string[]): string | undefined {
  const letters = LETTERS.slice(0, choices.length)
  const known = (letter = ''): string | undefined =>
    letters.find((one) => one === letter.toUpperCase())
  const byText = (text: string): string | undefined =>
    text.length > 1 || /\d/.test(text)
      ? letters[choices.map(plain).indexOf(plain(text))]
      : undefined

  for (const stated of statedAnswers(reply)) {
    if (HEDGE.test(stated)) return undefined
    const leading = known(LEADING.exec(stated)?.[1])
    const letter = /^\W*\w\W*$/.test(stated)
      ? (leading ?? byText(stated))
      : (byText(stated) ?? leading)
    if (letter) return letter
  }
  const lines = reply.split('\n').map(withoutMarkup).filter(Boolean)
  const labels = lines.map((line) => known(LABELLED.exec(line)?.[1]))
  const last = lines.at(-1) ?? ''
  if (labels.at(-1) && last.length <= 4) return labels.at(-1)
  const mentions = labels.at(-1) ? [] : [...last.matchAll(MENTION)].map(([, a, b]) => known(a ?? b))
  // Several letters go through the options, and pick none.
  const [only, ...others] = new Set((mentions.length > 0 ? mentions : labels).filter(Boolean))
  return others.length > 0 ? undefined : (only ?? byText(last))
}

const plain = (text: string): string => withoutMarkup(text).toLowerCase().replace(/\.$/, '')
