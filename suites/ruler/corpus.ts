import { extname, resolve } from 'node:path'
import { z } from 'zod'
import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import { parseRow } from '../../src/files/json-lines.ts'
import { readText } from '../../src/files/read-text.ts'
import { isRecord, tryParseJson } from '../../src/json.ts'
import { perRun } from '../../src/memoize.ts'
import { createRandom } from '../../src/random.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import type { RulerSettings } from './definition.ts'

export interface CorpusQuestion {
  question: string
  answers: string[]
  /** The paragraphs that must be in the prompt. */
  sources: string[]
  /** Paragraphs on the same subject, which make the hardest distractors. */
  related: string[]
}

/** Both lists are in an order that the seed picks. */
export interface QuestionSet {
  questions: CorpusQuestion[]
  paragraphs: string[]
}

export interface Corpus {
  /** The essays' sentences. */
  essay: string[]
  squad: QuestionSet
  hotpot: QuestionSet
  hash: string
}

const EXPECTED = 'Give a text file, {"text": …}, or the JSON of SQuAD or HotpotQA.'

const squadSchema = z.object({
  data: z.array(
    z.object({
      paragraphs: z.array(
        z.object({
          context: z.string(),
          qas: z.array(
            z.object({ question: z.string(), answers: z.array(z.object({ text: z.string() })) }),
          ),
        }),
      ),
    }),
  ),
})

const hotpotSchema = z.array(
  z.object({
    question: z.string(),
    answer: z.string(),
    context: z.array(z.tuple([z.string(), z.array(z.string())])),
  }),
)

/** Reads the `--corpus` files, and knows each by its content. */
export const loadCorpus = perRun(
  async ({ settings, root }: PlanContext<RulerSettings>): Promise<Corpus> => {
    const essays: string[] = []
    const squad: CorpusQuestion[][] = []
    const hotpot: CorpusQuestion[][] = []
    for (const path of (settings.corpus ?? []).map((typed) => resolve(root, typed))) {
      const text = readText(path, 'the corpus')
      if (text.trim() === '') throw new UsageError(`the corpus ${path} is empty. ${EXPECTED}`)
      const json = tryParseJson(text)
      if (Array.isArray(json)) hotpot.push(readHotpot(json, path))
      else if (isRecord(json) && typeof json.text === 'string') essays.push(json.text)
      else if (isRecord(json)) squad.push(readSquad(json, path))
      else if (!/^\.(jsonl?|parquet)$/i.test(extname(path))) essays.push(text)
      else throw new UsageError(`the corpus ${path} is not one JSON value. ${EXPECTED}`)
    }
    const sentences = essays.join(' ').replace(/\s+/g, ' ').trim()
    const parts = {
      essay: sentences.split(/(?<=[.!?]) |(?<=[。！？])/).filter(Boolean),
      squad: toSet(squad.flat(), settings.seed),
      hotpot: toSet(hotpot.flat(), settings.seed),
    }
    const hashes = [parts.squad, parts.hotpot].map(({ questions, paragraphs }) =>
      digest([
        questions.map(({ question, answers }) => [question, answers]),
        paragraphs.map(digest),
      ]),
    )
    return { ...parts, hash: digest([sentences, hashes]) }
  },
)

function readSquad(json: unknown, path: string): CorpusQuestion[] {
  return parseRow(squadSchema, json, path, EXPECTED).data.flatMap(({ paragraphs }) => {
    const related = paragraphs.map(({ context }) => context)
    return paragraphs.flatMap(({ context, qas }) =>
      qas.map(({ question, answers }) => ({
        question,
        related,
        sources: [context],
        answers: answers.map(({ text }) => text),
      })),
    )
  })
}

function readHotpot(json: unknown, path: string): CorpusQuestion[] {
  return parseRow(hotpotSchema, json, path, EXPECTED).map(({ question, answer, context }) => ({
    question,
    answers: [answer],
    sources: context.map(([title, sentences]) => `${title}\n${sentences.join('')}`),
    related: [],
  }))
}

/** A substring test finds "no" in "I don't know", and "." in anything, so such answers are left out. */
function toSet(all: CorpusQuestion[], seed: number): QuestionSet {
  const random = createRandom(seed, 'ruler', 'corpus')
  const telling = (answer: string): boolean => !/^(yes|no|.?)$/i.test(answer.trim())
  const questions = all
    .map((entry) => ({ ...entry, answers: [...new Set(entry.answers.filter(telling))] }))
    .filter(({ answers }) => answers.length > 0)
  const paragraphs = new Set(all.flatMap(({ sources }) => sources))
  return { questions: random.shuffle(questions), paragraphs: random.shuffle([...paragraphs]) }
}
