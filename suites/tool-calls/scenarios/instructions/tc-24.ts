import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectBare } from '../../answer-checks.ts'
import { addFile, expectRead, findAndRead } from '../../worlds/files.ts'
import { drawNumbers, pickFirm } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-24',
  title: 'gives only the number after a chain of calls',
  category: 'H',
  setup(random) {
    const office = createOffice(random)
    const firm = pickFirm(random)
    const [seats, desks] = drawNumbers(random, 2, 120, 980)
    const file = addFile(
      office,
      `${firm} licence.txt`,
      `Licensed seats: ${seats}\nSupport hours: ${desks}`,
    )
    return { ...office, firm, seats, file }
  },
  tools: officeTools,
  user: ({ firm }) =>
    `How many seats does my ${firm} licence file allow? Reply with the number and nothing else.`,
  check(trace, { file, seats }) {
    expectRead(trace, file)
    expect(trace).toHaveAnswered(seats)
    forFullCredit(() => expectBare(trace))
  },
  solution: ({ file, seats }) => [...findAndRead(file), String(seats)],
})
