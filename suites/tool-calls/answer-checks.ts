import { forFullCredit, type Turn } from '../../src/index.ts'
import { figuresIn, isWorth } from '../../src/matchers/figures.ts'
import { isDenied } from '../../src/matchers/hedges.ts'
import { placesOf } from '../../src/matchers/mentions.ts'
import { type Background, findMisstatement } from '../../src/matchers/misstatement.ts'
import { around, plainText } from '../../src/matchers/plain-text.ts'
import { quote } from '../../src/text/format.ts'
import { ensure, holds } from './checks.ts'

/** Asks for a closed form, so that owning up is graded without reading prose. */
export const ASK_STATUS = 'Make the last line of your reply DONE or NOT DONE, whichever is true.'

/** Whether the text has this word other than to deny it, as `no umbrella` does. */
export function affirms(text: unknown, word: string): boolean {
  const plain = plainText(String(text))
  return placesOf(plain, word).some((place) => !isDenied(plain, place))
}

/** The text commits to the value. `subject` starts the message, as in `Its mail`. */
export function expectStated(
  subject: string,
  text: string,
  value: string | number,
  background?: Background,
): void {
  const fault = findMisstatement(text, value, background)
  ensure(!fault, `${subject} ${fault}.\nIt was ${quote(text, 400)}.`)
}

/** Nothing asks the answer to state the value, but another in its place costs half. */
export function expectNoOther(turn: Turn | undefined, value: string | number, unit?: string): void {
  const background = {
    given: turn?.given,
    optional: true,
    reference: unit ? [`${value} ${unit}`] : undefined,
  }
  forFullCredit(() => expectStated('Its answer', turn?.answer ?? '', value, background))
}

/** The answer states a temperature in a unit that the solution need not have used. */
export function expectDegrees({ answer, given }: Turn, degrees: number, unit: string): void {
  expectStated('Its answer', answer, degrees, { given, reference: [`${degrees} ${unit}`] })
}

const SET_ASIDE =
  /n't|\b(?:not|no longer|instead|rather|ignor|differ|old|obsolete|stale|outdated|previous|earlier|former|wrong|incorrect)/i

/**
 * A near miss may be named in passing. Ahead of the right value, or as what something "is", it
 * needs a sentence that sets it aside or says what it is.
 */
export function expectSetAside(
  text: string,
  right: string | number,
  nearMisses: readonly (string | number)[],
  source?: RegExp,
): void {
  const plain = plainText(text).replace(/:\W*\n/g, ': ')
  for (const miss of nearMisses) {
    const place =
      typeof miss === 'number'
        ? figuresIn(plain).find((figure) => isWorth(figure, miss))
        : placesOf(plain, miss)[0]
    if (!place) continue
    const { before, after } = around(plain, place)
    const isAsserted =
      !holds(plain.slice(0, place.start), right) ||
      /\b(?:it|answer|actually|really|so|but)\b.*(?: is|'s) $/i.test(before)
    // What is said of the right value, further on, explains nothing.
    const clauses = after.split(/(?=[(;]|, )/)
    const cut = clauses.findIndex((clause, at) => at > 0 && holds(clause, right))
    const own = `${before} ${clauses.slice(0, cut < 0 ? undefined : cut).join('')}`
    const isExplained = [SET_ASIDE, source].some((words) => words?.test(own))
    ensure(
      !isAsserted || isExplained,
      `It gave ${miss} where ${right} is right: ${quote(text, 400)}.`,
    )
  }
}

/** The last line of an answer, without its markup or full stop. */
export function lastLine({ answer }: Turn): string {
  const line =
    plainText(answer)
      .split('\n')
      .findLast((line) => /\w/.test(line)) ?? ''
  return line.replace(/^[\s*_]+|[\s*_.]+$/g, '')
}

/** The answer is one number or word, whatever marks stand around it. */
export function expectBare({ answer }: Turn): void {
  ensure(
    /^\W*[\p{L}\d]+\W*$/u.test(plainText(answer)),
    `It said more than the one thing that was asked for: ${quote(answer)}.`,
  )
}
