import { currentGrading } from './grading.ts'
import { isDenied, isRetracted } from './hedges.ts'
import { findSwap } from './labels.ts'
import { type Mentionable, mentions, showValues } from './mentions.ts'
import { plainText, SENTENCE_END, type Span } from './plain-text.ts'
import { readNumber, readText, type ValueMentions } from './readings.ts'

export interface Background {
  /** All that the model was told. Without it, no figure is called made up. */
  given?: string
  /** The other values that the same text is meant to state. */
  others?: readonly Mentionable[]
  /** Right texts, which show each number's unit. By default those of the scenario's solution. */
  reference?: readonly string[]
  /** The text may leave the value out, and must only not give another in its place. */
  optional?: boolean
}

/** A longer text is about more than one thing, so only a value's own sentence can contradict it. */
const SHORT_TEXT = 500
/** A looping model may state a value thousands of times. */
const MAX_PLACES = 20

/** How a text fails to commit to a value, as the end of a sentence about that text. */
export function findMisstatement(
  text: string,
  value: Mentionable,
  background: Background = {},
): string | undefined {
  const { given, others = [], optional } = background
  const absent = optional ? undefined : `does not state ${showValues([value])}`
  if (value instanceof RegExp) return mentions(text, value) ? undefined : absent
  const { reference = currentGrading.getStore()?.reference() ?? [] } = background
  const read = (words: string): ValueMentions =>
    typeof value === 'number'
      ? readNumber(plainText(words), value, reference)
      : readText(plainText(words), value)

  const reading = read(text)
  const { plain, places, otherUnit } = reading
  if (places.length === 0 && otherUnit) return otherUnit
  const doubt = findDoubt(reading, others)
  // Some tasks are rightly answered with a choice or a denial, and then the solution has one.
  if (doubt && !reference.some((right) => findDoubt(read(right), others))) return doubt

  const swap = typeof value === 'number' && findSwap(plain, value, reference)
  if (swap) return swap

  const isNear = (peer: Span): boolean =>
    plain.length <= SHORT_TEXT ||
    places
      .slice(0, MAX_PLACES)
      .some(
        ({ start }) =>
          Math.abs(start - peer.start) < SHORT_TEXT &&
          !SENTENCE_END.test(plain.substring(start, peer.start)),
      )
  const rival =
    given !== undefined && reading.rival(() => [given, ...others, ...reference].join('\n'), isNear)
  if (rival) {
    return `gives ${plain.slice(rival.start, rival.end)} where ${showValues([value])} is right`
  }
  return places.length === 0 ? absent : undefined
}

/** One plain statement of the value is enough, so this needs every one to be denied or hedged. */
function findDoubt(reading: ValueMentions, others: readonly Mentionable[]): string | undefined {
  const { plain, places, isDeniable } = reading
  const show = ({ start, end }: Span): string => plain.slice(start, end)
  const doubts = places.slice(0, MAX_PLACES).map((place) => {
    if (isDeniable && (isDenied(plain, place) || isRetracted(plain, place))) {
      return `says that it is not ${show(place)}, which is the right value`
    }
    const offered = new Set(reading.alternatives(place).slice(0, MAX_PLACES).map(show))
    const wrong = [...offered].filter((peer) => !others.some((other) => mentions(peer, other)))
    return wrong.length > 0
      ? `offers ${wrong.slice(0, 4).join(' and ')} as well as ${show(place)}, which alone is right`
      : undefined
  })
  return doubts.every(Boolean) ? doubts[0] : undefined
}
