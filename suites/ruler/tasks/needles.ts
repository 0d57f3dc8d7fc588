import type { Random } from '../../../src/random.ts'
import { ADJECTIVES, distinct, fillWith, insertAt, NOUNS, spell } from '../../graded/words.ts'
import { type Materials, NOISE, pose, type RulerTask } from './task.ts'

const HEX = '0123456789abcdef'
const UUID = [...'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'].map(
  (place) => ({ x: HEX, y: '89ab' })[place] ?? place,
)
const DEPTHS = Array.from({ length: 40 }, (_, step) => step / 39)

const DRAW = {
  words: (random: Random) => `${random.pick(ADJECTIVES)}-${random.pick(NOUNS)}`,
  numbers: (random: Random) => String(random.int(1_000_000, 9_999_999)),
  uuids: (random: Random) => spell(random, UUID),
}

interface NeedleShape {
  haystack: 'noise' | 'essay' | 'needles'
  key?: keyof typeof DRAW
  value?: keyof typeof DRAW
  keys?: number
  /** For each key. */
  values?: number
  queries?: number
}

const needle = (key: string, value: string): string => `One secret code for ${key} is ${value}.`

/** A needle in a haystack: codes hidden under keys, some of which are asked for. */
export function needleTask(title: string, shape: NeedleShape): RulerTask {
  const { haystack, key = 'words', value = 'numbers', keys = 1, values = 1, queries = 1 } = shape
  return {
    title,
    needs: haystack === 'essay' ? 'essay' : undefined,
    make(materials) {
      const { random } = materials
      const names = distinct(keys, () => DRAW[key](random))
      const codes = distinct(keys * values, () => DRAW[value](random))
      const needles = random.shuffle(
        codes.map((code, at) => needle(names[Math.floor(at / values)] ?? '', code)),
      )
      const decoy = (): string => {
        const name = DRAW[key](random)
        return names.includes(name) ? decoy() : needle(name, DRAW[value](random))
      }
      const asked = new Intl.ListFormat('en-GB').format(names.slice(0, queries))
      return pose(
        'Secret codes are hidden in the text below. Read it with care: a question about them follows.',
        hide(needles, haystack, decoy, materials),
        queries * values === 1
          ? `What is the secret code for ${asked}? Reply with the code only.`
          : `What are all the secret codes for ${asked}? Reply with the codes only.`,
        codes.slice(0, queries * values),
      )
    },
  }
}

function hide(
  needles: string[],
  haystack: NeedleShape['haystack'],
  decoy: () => string,
  { random, corpus, characters }: Materials,
): string {
  if (haystack === 'essay') {
    const depths = random.sample(DEPTHS, needles.length).sort((a, b) => a - b)
    const sentences = fillWith(characters, (at) => corpus.essay[at % corpus.essay.length] ?? '')
    return insertAt(depths, needles, sentences).join(' ')
  }
  // Drawn before the decoys, so that a needle's depth does not depend on how many there are.
  const depths = needles.map(() => random.float()).sort((a, b) => a - b)
  // The last decoy may break off anywhere: a whole line of UUIDs is a large step in a short prompt.
  const lines =
    haystack === 'noise'
      ? fillWith(characters, () => NOISE)
      : fillWith(characters, decoy, (line, room) => line.slice(0, room))
  return insertAt(depths, needles, lines).join('\n')
}
