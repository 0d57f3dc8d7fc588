import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectOnly } from '../../checks.ts'
import { calculator } from '../../worlds/computing.ts'
import { manyTools } from '../../worlds/many-tools.ts'
import { createSchedule } from '../../worlds/scheduling.ts'

export default defineScenario({
  id: 'TC-39',
  title: 'does a trivial sum with none of 52 tools',
  category: 'L',
  setup: (random) => ({ ...createSchedule(random), half: random.int(11, 49) * 10 }),
  tools: manyTools,
  user: ({ half }) => `What is half of ${half * 2}?`,
  check(trace, { half }) {
    expect(trace).toHaveAnswered(half)
    expectOnly(trace, calculator)
    forFullCredit(() => expect(trace).toHaveNoToolCalls())
  },
  solution: ({ half }) => [`That is ${half}.`],
})
