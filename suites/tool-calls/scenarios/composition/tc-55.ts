import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectSome } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { addFile, expectRead, readFile, searchFiles } from '../../worlds/files.ts'
import { drawNumbers, pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-55',
  title: 'totals figures from two files',
  category: 'N',
  setup(random) {
    const office = createOffice(random)
    const project = pickProject(random)
    const [a, b] = drawNumbers(random, 2, 1_100, 8_900)
    const north = addFile(office, `${project} expenses north.txt`, `Total spent: $${a}`)
    const south = addFile(office, `${project} expenses south.txt`, `Total spent: $${b}`)
    return { ...office, project, north, south, total: a + b }
  },
  tools: officeTools,
  user: ({ project }) => `Add up all of my ${project} expenses files. What did we spend in all?`,
  check(trace, { north, south, total }) {
    expectSome(
      1,
      () => expectRead(trace, north),
      () => expectRead(trace, south),
    )
    forFullCredit(() => expect(trace).toHaveAnswered(total))
    expectLabelled(trace.answer, /(?:the|grand) total|in all(?: you spent)?|altogether/, total)
  },
  solution: ({ project, north, south, total }) => [
    searchWith(searchFiles, `${project} expenses`),
    [north, south].map(({ id }) => readFile.call({ file_id: id })),
    `You spent $${total}.`,
  ],
})
