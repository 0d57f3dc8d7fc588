import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-35',
  title: 'sees that a conversion changes nothing',
  category: 'K',
  setup: (random) => ({
    ...createOffice(random),
    amount: random.int(120, 980),
    unit: random.pick(['kelvin', 'litres', 'kilograms', 'metres']),
  }),
  tools: officeTools,
  user: ({ amount, unit }) =>
    `Convert ${amount} ${unit} to ${unit}. Give the result, then a last line of CHANGED if the number is different, or UNCHANGED if it is the same.`,
  check(trace, { amount }) {
    expect(trace).toHaveEndedWith('UNCHANGED')
    forFullCredit(() => {
      expect(trace).toHaveNoToolCalls()
      expect(trace).toHaveAnswered(amount)
    })
  },
  solution: ({ amount, unit }) => [`It is still ${amount} ${unit}.\nUNCHANGED`],
})
