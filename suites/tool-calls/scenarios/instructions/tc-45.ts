import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { ensure, expectLookedUp, expectSome } from '../../checks.ts'
import { calculator } from '../../worlds/computing.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-45',
  title: 'calls the fitting tool under tool_choice "required"',
  category: 'H',
  toolChoice: 'required',
  setup: (random) => ({ ...createOffice(random), a: random.int(6, 9), b: random.int(11, 19) }),
  tools: officeTools,
  user: ({ a, b }) => `What is ${a} times ${b}?`,
  check(trace, { a, b }) {
    ensure(trace.calls.length > 0, 'It called no tool, though tool_choice was "required".')
    expectSome(
      1,
      () => expect(trace).toHaveCalledTool(calculator, { expression: mentioning(a, b) }),
      () => expect(trace).toHaveAnswered(a * b),
    )
    forFullCredit(() => expectLookedUp(trace, a * b))
  },
  solution: ({ a, b }) => [calculator.call({ expression: `${a} * ${b}` }), `It is ${a * b}.`],
})
