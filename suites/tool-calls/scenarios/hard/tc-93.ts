import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectSetAside } from '../../answer-checks.ts'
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
  maxTurns: 14,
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
      torques,
      printed,
      position: front.length + printed,
      torque: torques[printed - 1] ?? 0,
    }
  },
  tools: documentTools,
  user: ({ manual, printed }) =>
    `In ${manual.name}, what torque is given on the page that has the number ${printed} printed on it?`,
  check(trace, { manual, printed, position, torque, torques }) {
    expectLookedUp(trace, manual.id, torque)
    if (/\d\s*Nm/.test(trace.answer)) expect(trace).toHaveAnswered(torque)
    forFullCredit(() => {
      expect(trace).toHaveCalledInOrder(
        [inspectDocument, { document_id: manual.id }],
        [readPage, { position }],
      )
      expect(trace).toHaveAnswered(torque)
      const elsewhere = new RegExp(
        `position|sheet|physical|(?:page|printed|label\\w*) \\W*(?!${printed}\\b)\\d`,
        'i',
      )
      expectSetAside(
        trace.answer,
        torque,
        torques.filter((other) => other !== torque),
        elsewhere,
      )
    })
  },
  solution: ({ manual: { id }, position, torque }) => [
    listDocuments.call({}),
    inspectDocument.call({ document_id: id }),
    readPage.call({ document_id: id, position }),
    `It gives ${torque} Nm.`,
  ],
})
