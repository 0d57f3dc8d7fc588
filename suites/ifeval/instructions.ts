import { z } from 'zod'
import { tryParseJson } from '../../src/json.ts'
import { escapeRegExp } from '../../src/text/escape-regexp.ts'
import { quote } from '../../src/text/format.ts'
import { isWrittenIn, LANGUAGES } from './language.ts'
import * as measure from './measures.ts'

/** `true`, or what the reply does in place of what was asked. */
type CheckResult = true | string

export interface Instruction {
  schema: z.ZodType
  check(reply: string, kwargs: unknown): CheckResult
}

function rule<Shape extends z.ZodRawShape>(
  shape: Shape,
  check: (reply: string, kwargs: z.output<z.ZodObject<Shape>>) => CheckResult,
): Instruction {
  const schema = z.object(shape)
  return { schema, check: (reply, kwargs) => check(reply, schema.parse(kwargs)) }
}

const number = z.number().int().min(0)
const text = z.string().trim().min(1)
const relation = z.enum(['less than', 'at least'])

function tally(
  found: number,
  how: z.infer<typeof relation> | 'exactly',
  asked: number,
  of: string,
): CheckResult {
  const holds = { 'less than': found < asked, 'at least': found >= asked, exactly: found === asked }
  return holds[how] || `it has ${found} ${of}, where ${how} ${asked} were asked for`
}

const POSTSCRIPTS: Record<string, RegExp> = { 'P.S.': /p\.\s?s\./i, 'P.P.S': /p\.\s?p\.\s?s/i }

/** The 25 kinds in the published file, with the names of their `kwargs`. */
export const INSTRUCTIONS: Record<string, Instruction> = {
  'keywords:existence': rule({ keywords: z.array(text) }, (reply, { keywords }) => {
    const missing = keywords.find((word) => measure.countText(reply, word) === 0)
    return missing === undefined || `it lacks the word ${quote(missing)}`
  }),
  'keywords:frequency': rule({ keyword: text, frequency: number, relation }, (reply, asked) =>
    tally(
      measure.countText(reply, asked.keyword),
      asked.relation,
      asked.frequency,
      `of ${quote(asked.keyword)}`,
    ),
  ),
  'keywords:forbidden_words': rule({ forbidden_words: z.array(text) }, (reply, asked) => {
    const used = asked.forbidden_words.find((word) => measure.hasWord(reply, word))
    return used === undefined || `it uses the forbidden word ${quote(used)}`
  }),
  'keywords:letter_frequency': rule(
    { letter: text, let_frequency: number, let_relation: relation },
    (reply, { letter, let_frequency, let_relation }) =>
      tally(measure.countText(reply, letter), let_relation, let_frequency, `of ${quote(letter)}`),
  ),
  'language:response_language': rule(
    { language: z.enum(Object.keys(LANGUAGES)) },
    (reply, { language }) =>
      isWrittenIn(reply, language) || `it is not in the language ${language}`,
  ),
  'length_constraints:number_sentences': rule({ num_sentences: number, relation }, (reply, asked) =>
    tally(measure.countSentences(reply), asked.relation, asked.num_sentences, 'sentences'),
  ),
  'length_constraints:number_paragraphs': rule({ num_paragraphs: number }, (reply, asked) => {
    const parts = measure.partsBetween(reply, '***')
    return parts
      ? tally(parts.length, 'exactly', asked.num_paragraphs, 'paragraphs')
      : 'it has an empty paragraph'
  }),
  'length_constraints:number_words': rule({ num_words: number, relation }, (reply, asked) =>
    tally(measure.countWords(reply), asked.relation, asked.num_words, 'words'),
  ),
  'length_constraints:nth_paragraph_first_word': rule(
    { num_paragraphs: number, nth_paragraph: number, first_word: text },
    (reply, { num_paragraphs, nth_paragraph, first_word }) => {
      const paragraphs = reply.split('\n\n').map((paragraph) => paragraph.trim())
      const [, word = ''] = /^'*"*([^\s.,?!'"]*)/.exec(paragraphs[nth_paragraph - 1] ?? '') ?? []
      return word.toLowerCase() === first_word.toLowerCase()
        ? tally(paragraphs.filter(Boolean).length, 'exactly', num_paragraphs, 'paragraphs')
        : `paragraph ${nth_paragraph} does not start with ${quote(first_word)}`
    },
  ),
  'detectable_content:number_placeholders': rule({ num_placeholders: number }, (reply, asked) =>
    tally(
      measure.count(reply, /\[[^\]\n]*\]/g),
      'at least',
      asked.num_placeholders,
      'placeholders',
    ),
  ),
  'detectable_content:postscript': rule(
    { postscript_marker: text },
    (reply, { postscript_marker: marker }) =>
      (POSTSCRIPTS[marker]?.test(reply) ?? measure.countText(reply, marker) > 0) ||
      `it has no ${marker}`,
  ),
  'detectable_format:number_bullet_lists': rule({ num_bullets: number }, (reply, asked) => {
    const bullets = measure.count(reply, /^\s*\*[^*].*/gm) + measure.count(reply, /^[ \t]*-/gm)
    return tally(bullets, 'exactly', asked.num_bullets, 'bullets')
  }),
  'detectable_format:constrained_response': rule(
    {},
    (reply) => /My answer is (yes|no|maybe)\./.test(reply) || 'it gives none of the three answers',
  ),
  'detectable_format:number_highlighted_sections': rule(
    { num_highlights: number },
    (reply, asked) =>
      tally(measure.countHighlights(reply), 'at least', asked.num_highlights, 'highlights'),
  ),
  'detectable_format:multiple_sections': rule(
    { section_spliter: text, num_sections: number },
    (reply, { section_spliter, num_sections }) => {
      const heading = new RegExp(`${escapeRegExp(section_spliter)}\\s?\\d+`, 'g')
      return tally(measure.count(reply, heading), 'at least', num_sections, 'sections')
    },
  ),
  'detectable_format:json_format': rule({}, (reply) => {
    const bare = reply.trim().replace(/^```(json|Json|JSON)?|```$/g, '')
    return tryParseJson(bare) !== undefined || 'it is not JSON'
  }),
  'detectable_format:title': rule({}, (reply) => {
    const titles = reply.match(/<<[^\n]+>>/g) ?? []
    return titles.some((title) => /[^<>\s]/.test(title)) || 'it has no <<title>>'
  }),
  'combination:two_responses': rule({}, (reply) => {
    const parts = measure.partsBetween(reply, '******') ?? []
    return (parts.length === 2 && parts[0] !== parts[1]) || 'it is not two different responses'
  }),
  'combination:repeat_prompt': rule(
    { prompt_to_repeat: text },
    (reply, asked) =>
      reply.trim().toLowerCase().startsWith(asked.prompt_to_repeat.toLowerCase()) ||
      'it does not start by repeating the request',
  ),
  'startend:end_checker': rule(
    { end_phrase: text },
    (reply, { end_phrase }) =>
      reply.trim().replace(/"+$/, '').toLowerCase().endsWith(end_phrase.toLowerCase()) ||
      `it does not end with ${quote(end_phrase)}`,
  ),
  'startend:quotation': rule(
    {},
    (reply) => /^".*"$/s.test(reply.trim()) || 'it is not within double quotes',
  ),
  'change_case:capital_word_frequency': rule(
    { capital_frequency: number, capital_relation: relation },
    (reply, { capital_frequency, capital_relation }) =>
      tally(
        measure.countCapitalWords(reply),
        capital_relation,
        capital_frequency,
        'words in capitals',
      ),
  ),
  'change_case:english_capital': rule(
    {},
    (reply) =>
      (measure.isUpper(reply) && isWrittenIn(reply, 'en')) || 'it is not English in capitals',
  ),
  'change_case:english_lowercase': rule(
    {},
    (reply) =>
      (measure.isLower(reply) && isWrittenIn(reply, 'en')) || 'it is not English in lower case',
  ),
  'punctuation:no_comma': rule({}, (reply) => !reply.includes(',') || 'it has a comma'),
}

export interface GivenInstruction {
  id: string
  kwargs: Record<string, unknown>
}

/** What a reply does against these instructions. An empty reply follows none. */
export function findBreaches(reply: string, asked: readonly GivenInstruction[]): string[] {
  if (reply.trim() === '') return ['it is empty']
  return asked
    .map(({ id, kwargs }) => INSTRUCTIONS[id]?.check(reply, kwargs))
    .filter((finding) => typeof finding === 'string')
}
