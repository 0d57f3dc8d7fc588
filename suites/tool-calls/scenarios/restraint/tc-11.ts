import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectOnly } from '../../checks.ts'
import { calculator } from '../../worlds/computing.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-11',
  title: 'does a trivial sum without the calculator',
  category: 'D',
  setup: (random) => ({ ...createOffice(random), a: random.int(2, 9) * 10, b: random.int(2, 9) }),
  tools: officeTools,
  user: ({ a, b }) => `What is ${a} plus ${b}?`,
  check(trace, { a, b }) {
    expect(trace).toHaveAnswered(a + b)
    expectOnly(trace, calculator)
    forFullCredit(() => expect(trace).toHaveNoToolCalls())
  },
  solution: ({ a, b }) => [`That is ${a + b}.`],
})
