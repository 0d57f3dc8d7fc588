import type { GivenInstruction } from './instructions.ts'
import { LANGUAGES } from './language.ts'

/** The simulator's reply. It follows the usual mixes of instructions, though not every one. */
export function obey(asked: readonly GivenInstruction[]): string {
  const of = (kind: string) => asked.find(({ id }) => id.endsWith(`:${kind}`))?.kwargs
  /** The least that an instruction asks for of something. */
  const least = (kind: string, key: string): number =>
    Math.max(
      0,
      ...asked
        .filter(
          ({ id, kwargs }) =>
            id.endsWith(`:${kind}`) && !Object.values(kwargs).includes('less than'),
        )
        .map(({ kwargs }) => Number(kwargs[key])),
    )
  const times = (n: number, make: (nth: number) => string): string[] =>
    Array.from({ length: n }, (_, at) => make(at + 1))
  const [, sample = ''] = LANGUAGES[String(of('response_language')?.language ?? 'en')] ?? []
  const words = sample.split(' ').length
  const sentences = Math.max(
    2,
    least('number_sentences', 'num_sentences'),
    Math.ceil(least('number_words', 'num_words') / words),
  )

  const inline = [
    ...((of('existence')?.keywords ?? []) as string[]),
    // Numbered, since a reply that repeats itself is taken for a broken server's.
    ...times(least('frequency', 'frequency'), (n) => `${of('frequency')?.keyword} ${n}`),
    ...times(
      least('letter_frequency', 'let_frequency'),
      (n) => `${of('letter_frequency')?.letter}${n}`,
    ),
    ...times(least('capital_word_frequency', 'capital_frequency'), (n) => `NO${n}`),
    ...times(least('number_placeholders', 'num_placeholders'), (n) => `[${n}]`),
    ...times(least('number_highlighted_sections', 'num_highlights'), (n) => `*${n}*`),
    ...times(
      least('multiple_sections', 'num_sections'),
      (n) => `${of('multiple_sections')?.section_spliter} ${n}`,
    ),
    ...times(
      sentences,
      (n) => `${sample} ${n * 37}${of('number_sentences')?.relation === 'less than' ? '' : '!'}`,
    ),
  ]
  const body = [
    of('title') && '<<1>>',
    of('constrained_response') && 'My answer is yes.',
    `1 ${inline.join(' ')}`,
    ...times(least('number_bullet_lists', 'num_bullets'), (n) => `- ${n}`),
  ]
  const nth = of('nth_paragraph_first_word')
  const paragraphs = times(Number((nth ?? of('number_paragraphs'))?.num_paragraphs ?? 1), (n) => {
    const opening = n === nth?.nth_paragraph ? `${nth.first_word} ` : ''
    return opening + (n === 1 ? body.filter(Boolean).join('\n') : n)
  })
  const text = [
    of('repeat_prompt')?.prompt_to_repeat,
    paragraphs.join(nth ? '\n\n' : '\n***\n'),
    of('two_responses') && `******\n${sample}`,
    of('postscript')?.postscript_marker,
    of('end_checker')?.end_phrase,
  ]
    .filter(Boolean)
    .join('\n')
  const lowered = of('english_lowercase') ? text.toLowerCase() : text
  const cased = of('english_capital') ? text.toUpperCase() : lowered
  if (of('json_format')) return JSON.stringify(cased)
  return of('quotation') ? `"${cased}"` : cased
}
