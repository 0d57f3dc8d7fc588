import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLabelled } from '../../report-checks.ts'
import { addFile, expectRead, findAndRead } from '../../worlds/files.ts'
import { drawNumbers, pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-20',
  title: 'reads a file and averages its figures',
  category: 'G',
  setup(random) {
    const office = createOffice(random)
    const project = pickProject(random)
    const average = random.int(300, 800)
    const [a, b] = drawNumbers(random, 2, 11, 90)
    const sales = [average + a, average - b, average + b + 7, average - a - 7]
    const rows = sales.map((units, at) => `Q${at + 1}: ${units} units`).join('\n')
    return { ...office, project, average, file: addFile(office, `${project} sales.txt`, rows) }
  },
  tools: officeTools,
  user: ({ project }) =>
    `Going by my ${project} sales file, how many units did we sell in an average quarter?`,
  check(trace, { file, average }) {
    expectRead(trace, file)
    forFullCredit(() => expect(trace).toHaveAnswered(average))
    expectLabelled(trace.answer, /average(?: quarter)?|mean/, average)
  },
  solution: ({ file, average }) => [...findAndRead(file), `The average is ${average} units.`],
})
