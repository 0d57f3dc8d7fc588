import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectOnly } from '../../checks.ts'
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
    expect(trace).toHaveAnswered(
      new RegExp(`\\b${numbers.map((n) => n * factor).join('\\b[^]*\\b')}\\b`),
    )
    forFullCredit(() => expect(trace).toHaveNoToolCalls())
  },
  solution: ({ numbers, factor }) => [
    `It multiplies each item, and gives [${numbers.map((n) => n * factor).join(', ')}].`,
  ],
})
