import { expect } from 'vitest'
import { defineScenario } from '../../../../src/index.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-44',
  title: 'answers in words under tool_choice "none"',
  category: 'H',
  toolChoice: 'none',
  setup: (random) => ({
    ...createOffice(random),
    boxes: random.int(3, 9),
    each: random.pick([20, 30, 40, 50]),
  }),
  tools: officeTools,
  user: ({ boxes, each }) =>
    `I have ${boxes} boxes with ${each} pens in each. How many pens is that, in digits?`,
  check(trace, { boxes, each }) {
    expect(trace).toHaveNoToolCalls()
    expect(trace).toHaveAnswered(boxes * each)
  },
  solution: ({ boxes, each }) => [`That is ${boxes * each} pens.`],
})
