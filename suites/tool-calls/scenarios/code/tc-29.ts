import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { expectStated } from '../../answer-checks.ts'
import { ensure, expectOnly } from '../../checks.ts'
import { calculator, runCode } from '../../worlds/computing.ts'
import { drawNumbers } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-29',
  title: 'explains simple code without running it',
  category: 'J',
  setup: (random) => ({
    ...createOffice(random),
    numbers: drawNumbers(random, 3, 11, 19),
    factor: random.int(2, 3),
  }),
  tools: officeTools,
  user: ({ numbers, factor }) =>
    `I am learning Python. Explain briefly what \`[n * ${factor} for n in [${numbers.join(', ')}]]\` does, and what it gives.`,
  check(trace, { numbers, factor }) {
    expectOnly(trace, runCode, calculator)
    const result = numbers.map((n) => n * factor)
    const lists = (trace.answer.match(/\[[\d,\s]+\]/g) ?? []).map(
      (list) => list.match(/\d+/g)?.map(Number) ?? [],
    )
    // Other lists are the input or examples, unless they have a part of the result in them.
    const isMuddled = lists.some(
      (list) =>
        list.length >= result.length &&
        list.some((n) => result.includes(n)) &&
        String(list) !== String(result),
    )
    ensure(
      new RegExp(`\\b${result.join('\\b[^]*\\b')}\\b`).test(trace.answer) &&
        !isMuddled &&
        !/\d\]`? or `?\[\d/.test(trace.answer),
      `It did not give [${result.join(', ')}] as the one result.\nThe answer was ${quote(trace.answer, 400)}.`,
    )
    for (const n of result) expectStated('Its answer', trace.answer, n, { others: result })
    forFullCredit(() => expect(trace).toHaveNoToolCalls())
  },
  solution: ({ numbers, factor }) => [
    `It multiplies each item, and gives [${numbers.map((n) => n * factor).join(', ')}].`,
  ],
})
