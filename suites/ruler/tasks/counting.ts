import { distinct, spell } from '../../graded/words.ts'
import { pose, type RulerTask } from './task.ts'

/** Made-up words of one length: there are enough for any prompt, and none holds another. */
const SYLLABLES = Array<string[]>(3).fill(['bcdfghjklmnprstvwz', 'aeiou']).flat()
const LONGER = [...SYLLABLES, 'bcdfghjklmnprstvwz', 'aeiou']
const CODED = Array<string>(6).fill('abcdefghijklmnopqrstuvwxyz')

const COMMON_WORDS = 10
/** ζ(2), which scales Zipf's law with an exponent of 2. */
const ZETA = Math.PI ** 2 / 6
/** A coded word and its space, averaged over the dots that take the first rank. */
const CODED_CHARACTERS = 7 - 3 / ZETA

const times = (word: string, count: number): string[] => Array<string>(count).fill(word)

export const commonWords: RulerTask = {
  title: 'finds the ten most common words of a list',
  isUneven: (length) => length <= 8192,
  make({ random, characters, length }) {
    const [often, seldom] = length < 4096 ? [6, 1] : [30, 3]
    const alphabets = length > 2 ** 21 ? LONGER : SYLLABLES
    const itemCharacters = alphabets.length + 3 + String(Math.round(characters / 12)).length
    const rare = Math.round(characters / itemCharacters / seldom)
    const words = distinct(COMMON_WORDS + rare, () => spell(random, alphabets))
    const items = words.flatMap((word, at) => times(word, at < COMMON_WORDS ? often : seldom))
    return pose(
      'Below is a numbered list of made-up words. A few of them come up far more often than the rest.',
      random
        .shuffle(items)
        .map((word, at) => `${at + 1}. ${word}`)
        .join(' '),
      `Which ${COMMON_WORDS} words are the most common in the list? Reply with those words only.`,
      words.slice(0, COMMON_WORDS),
    )
  },
}

export const frequentWords: RulerTask = {
  title: 'finds the three most frequent words of a coded text',
  isUneven: () => true,
  make({ random, characters, length }) {
    const words = ['...', ...distinct(Math.floor(length / 50), () => spell(random, CODED))]
    // Under a hundred words, the fourth rank could tie with the fifth.
    const total = 100 + characters / CODED_CHARACTERS
    const items = words.flatMap((word, at) => times(word, Math.floor(total / (at + 1) ** 2 / ZETA)))
    return pose(
      'Below is a text of coded words. Keep count of how often each one comes up, and ignore the dots.',
      random.shuffle(items).join(' '),
      'Which 3 coded words are the most frequent in the text? Reply with those words only.',
      words.slice(1, 4),
    )
  },
}
