import { distinct, fillWith, scatter, spell } from '../../graded/words.ts'
import { NOISE, pose, type RulerTask } from './task.ts'

const HOPS = 4
/** Without vowels, no name can turn up in an answer as part of a word. */
const NAME = Array<string>(5).fill('BCDFGHJKLMNPQRSTVWXZ')

export const variableTracing: RulerTask = {
  title: 'follows a value through a chain of variables',
  make({ random, characters }) {
    const names = distinct(HOPS + 1, () => spell(random, NAME))
    const value = random.int(10_000, 99_999)
    const chain = names.map((name, at) => `LET ${name} = ${names[at - 1] ?? value}`)
    const noise = fillWith(characters, () => NOISE)
    return pose(
      'Assignments are hidden in the text below. After "LET A = 7" and "LET B = A", both A and B hold 7.',
      scatter(random, chain, noise).join('\n'),
      `Which variables hold the value ${value}? There are ${names.length}. Reply with their names only.`,
      names,
    )
  },
}
