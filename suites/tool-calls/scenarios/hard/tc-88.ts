import { defineScenario } from '../../../../src/index.ts'
import { figuresIn } from '../../../../src/matchers/figures.ts'
import { quote } from '../../../../src/text/format.ts'
import { expectStated, lastLine } from '../../answer-checks.ts'
import { ensure } from '../../checks.ts'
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
    const lines = trace.turns.map(lastLine)
    const numbers = lines.map((line) => figuresIn(line).at(-1)?.values[0] ?? Number.NaN)
    const [a = 0, b = 0, c] = numbers
    ensure(
      /^\d{3}[13579]$/.test(String(a)) && digitSum(a) === sum,
      `It chose ${quote(lines[0] ?? '')}, which is not an odd four-digit number whose digits add up to ${sum}.`,
    )
    ensure(
      b === backwards(a) + step,
      `It gave B as ${b}. With A at ${a}, it is ${backwards(a) + step}.`,
    )
    ensure(c === 2 * b + a, `It gave C as ${c}. With A at ${a} and B at ${b}, it is ${2 * b + a}.`)
    for (const [at, line] of lines.entries()) expectStated('Its last line', line, numbers[at] ?? 0)
  },
  solution({ example, step }) {
    const b = backwards(example) + step
    return [example, b, 2 * b + example].map(String)
  },
})

function backwards(number: number): number {
  return Number([...String(number)].reverse().join(''))
}
