import { type Figure, figuresIn, isRounding, isWorth } from './figures.ts'
import { around, plainText } from './plain-text.ts'

/** What may stand between a label and its figure. */
const LINK = '(?:[ :=|]|\\b(?:is|are|was|were|of|at|comes? to|about|now|then)\\b)+'
/** A figure that a sum or a list goes on from is not yet the result. */
const GOES_ON = /^[ )]*(?:[-+×*/÷x,]|and|plus|minus|times|divided|over|to) ?[ (]*[$€£]?\d|^ \d/

/** A label counts at the start of a clause: "the north's total" is another one than "the total". */
const CLAUSE_START = '(?:^[^\\p{L}\\d]*|[,;] |\\bso )(?:the |your |our )?'

function isUnder(plain: string, figure: Figure, label: string): boolean {
  const { before, after } = around(plain, figure)
  return (
    new RegExp(`${CLAUSE_START}(?:${label})${LINK}$`, 'iu').test(before) && !GOES_ON.test(after)
  )
}

/** Another figure that the text puts under a label, when it nowhere puts the right one near it. */
export function findMislabelled(plain: string, label: string, value: number): Figure | undefined {
  const figures = figuresIn(plain).filter(({ form }) => !form)
  const places = figures.filter((figure) => isWorth(figure, value))
  const isNear = (place: Figure): boolean => {
    const { before, after } = around(plain, place)
    return (
      new RegExp(`(?:${label})\\D*$|= ?$`, 'i').test(before) ||
      new RegExp(`^(?: (?!and\\b)[a-z]+){0,3} \\(?(?:${label})`, 'i').test(after)
    )
  }
  if (places.slice(0, 20).some(isNear)) return undefined
  const unit = places.find((place) => place.unit)?.unit
  const others = figures.filter(
    (figure) =>
      !isRounding(figure, value) &&
      (figure.unit ? figure.unit === (unit ?? figure.unit) : (figure.values[0] ?? 0) > 12) &&
      isUnder(plain, figure, label),
  )
  // A label that stands over several figures is one for the parts.
  return new Set(others.map(({ values }) => values[0])).size === 1 ? others[0] : undefined
}

/** Each figure that follows a word as it does in `Costs: $40` or `revenue is $90`, with that word. */
export function labelledIn(plain: string): { label: string; figure: Figure }[] {
  return figuresIn(plain).flatMap((figure) => {
    const [, label] = /(\p{L}{3,})(?::| is| are) $/u.exec(around(plain, figure).before) ?? []
    return label && !figure.form ? { label: label.toLowerCase(), figure } : []
  })
}

/** The fault, if the value and another of a right text have changed places. */
export function findSwap(
  plain: string,
  value: number,
  reference: readonly string[],
): string | undefined {
  for (const right of reference) {
    const labelled = labelledIn(plainText(right))
    const own = labelled.find(({ figure }) => isWorth(figure, value))
    const found = own && labelled.length > 1 && findMislabelled(plain, own.label, value)
    if (found && labelled.some(({ figure }) => isWorth(found, figure.values[0] ?? 0))) {
      return `gives ${plain.slice(found.start, found.end)} as the ${own.label}, where ${value} is right`
    }
  }
  return undefined
}
