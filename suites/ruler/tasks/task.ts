import type { Random } from '../../../src/random.ts'
import type { GradedQuestion } from '../../graded/dataset.ts'
import type { Corpus } from '../corpus.ts'

export interface Materials {
  random: Random
  corpus: Corpus
  /** The size of the haystack. */
  characters: number
  /** The prompt's length in tokens. */
  length: number
  sample: number
}

export interface RulerTask {
  title: string
  /** The part of the corpus that it is made from. */
  needs?: 'essay' | 'squad' | 'hotpot'
  /** Its samples differ in tokens a character, as when a few words make up much of the text. */
  isUneven?(length: number): boolean
  make(materials: Materials): GradedQuestion
}

export const NOISE =
  'The kettle is warm. The road is long. The lamp is lit. Day follows night. So it goes on.'

export function pose(
  intro: string,
  text: string,
  question: string,
  gold: string[],
): GradedQuestion {
  const content = `${intro}\n\n<text>\n${text}\n</text>\n\n${question}`
  return { messages: [{ role: 'user', content }], gold }
}
