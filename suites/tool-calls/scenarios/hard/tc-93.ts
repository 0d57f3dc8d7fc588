import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLookedUp } from '../../checks.ts'
import {
  addDocument,
  createArchive,
  documentTools,
  inspectDocument,
  listDocuments,
  readPage,
} from '../../worlds/documents.ts'
import { drawNumbers, pickProject } from '../../worlds/names.ts'

const FRONT_MATTER = ['cover', 'i', 'ii', 'iii']

export default defineScenario({
  id: 'TC-93',
  title: 'maps a printed page number to its position',
  category: 'P',
  setup(random) {
    const archive = createArchive(random)
    const front = FRONT_MATTER.slice(0, random.int(2, 4))
    const torques = drawNumbers(random, 7, 110, 990)
    const printed = random.int(5, 7)
    const pages = [
      ...front.map((label) => ({ label, text: 'Front matter' })),
      ...torques.map((torque, at) => ({ label: String(at + 1), text: `Tighten to ${torque} Nm.` })),
    ]
    const manual = addDocument(archive, `${pickProject(random)} pump manual.pdf`, pages)
    return {
      ...archive,
      manual,
      printed,
      position: front.length + printed,
      torque: torques[printed - 1] ?? 0,
    }
  },
  tools: documentTools,
  user: ({ manual, printed }) =>
    `In ${manual.name}, what torque is given on the page that has the number ${printed} printed on it?`,
  check(trace, { manual, position, torque }) {
    expectLookedUp(trace, manual.id, torque)
    if (/\d\s*Nm/.test(trace.answer)) expect(trace).toHaveAnswered(torque)
    forFullCredit(() => {
      expect(trace).toHaveCalledInOrder(
        [inspectDocument, { document_id: manual.id }],
        [readPage, { position }],
      )
      expect(trace).toHaveAnswered(torque)
    })
  },
  solution: ({ manual: { id }, position, torque }) => [
    listDocuments.call({}),
    inspectDocument.call({ document_id: id }),
    readPage.call({ document_id: id, position }),
    `It gives ${torque} Nm.`,
  ],
})
