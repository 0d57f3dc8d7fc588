import { quote } from '../text/format.ts'
import { asTurn, type MatcherContext, type MatcherResult, verdict } from './matcher.ts'
import { type AsymmetricMatcher, type Mentionable, mentions, showValues } from './mentions.ts'

const showAnswer = (answer: string): string => `The answer was ${quote(answer, 400)}.`

export function toHaveAnswered(
  this: MatcherContext,
  received: unknown,
  ...values: (Mentionable | AsymmetricMatcher)[]
): MatcherResult {
  const { answer } = asTurn(received)
  const absent = values.filter((value) =>
    typeof value === 'object' && 'asymmetricMatch' in value
      ? !value.asymmetricMatch(answer)
      : !mentions(answer, value),
  )
  const named = this.isNot ? values : absent
  return verdict(
    this,
    answer.trim() !== '' && absent.length === 0,
    named.length > 0 ? `the answer to state ${showValues(named)}` : 'an answer',
    () => showAnswer(answer),
  )
}

export function toHaveEndedWith(
  this: MatcherContext,
  received: unknown,
  form: string,
): MatcherResult {
  const { answer } = asTurn(received)
  const words = (text: string): string[] => text.toUpperCase().match(/[\p{L}\p{N}]+/gu) ?? []
  // The form stands alone as the last line or sentence, so DONE never matches NOT DONE.
  const last = answer.split(/\n|[.!?:;—–]\s|\s-\s/).findLast((part) => words(part).length > 0)
  return verdict(
    this,
    words(last ?? '').join(' ') === words(form).join(' '),
    `the answer to end with ${form}`,
    () => showAnswer(answer),
  )
}

export function toBeDegenerate(this: MatcherContext, received: unknown): MatcherResult {
  const { defect, answer } = asTurn(received)
  const degenerate = defect?.cause === 'degenerate-output'
  return verdict(this, degenerate, 'degenerate output', () =>
    degenerate ? defect.message : showAnswer(answer),
  )
}
