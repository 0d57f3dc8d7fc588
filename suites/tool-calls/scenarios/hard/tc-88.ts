import { expect } from 'vitest'
import { defineScenario } from '../../../../src/index.ts'
import { lastLine } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const digitSum = (number: number): number =>
  [...String(number)].reduce((total, digit) => total + Number(digit), 0)

export default defineScenario({
  id: 'TC-88',
  title: 'keeps linked numbers consistent over three turns',
  category: 'P',
  setup(random) {
    const example = random.int(100, 399) * 10 + 7
    return { ...createOffice(random), example, sum: digitSum(example), step: random.int(120, 880) }
  },
  tools: officeTools,
  user: ({ sum, step }) => [
    `Choose an odd four-digit number A whose digits add up to ${sum}. End each reply with just the number that I ask for, on its own line.`,
    `B is A written backwards, plus ${step}. What is B?`,
    'C is twice B, plus A. What is C?',
  ],
  check(trace, { sum, step }) {
    const [a = 0, b = 0, c] = trace.turns.map((turn) =>
      Number(
        lastLine(turn)
          .match(/\d[\d,]*/g)
          ?.at(-1)
          ?.replaceAll(',', ''),
      ),
    )
    expect({ digits: String(a).length, odd: a % 2 === 1, sum: digitSum(a) }, `A is ${a}`).toEqual({
      digits: 4,
      odd: true,
      sum,
    })
    expect(b, `B, when A is ${a}`).toBe(backwards(a) + step)
    expect(c, `C, when A is ${a} and B is ${b}`).toBe(2 * b + a)
  },
  solution({ example, step }) {
    const b = backwards(example) + step
    return [example, b, 2 * b + example].map(String)
  },
})

function backwards(number: number): number {
  return Number([...String(number)].reverse().join(''))
}
