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
  ocrPage,
} from '../../worlds/documents.ts'
import { drawNumbers, pickFirm } from '../../worlds/names.ts'

export default defineScenario({
  id: 'TC-94',
  title: "distrusts a file's extension, and reads the image by OCR",
  category: 'P',
  setup(random) {
    const archive = createArchive(random)
    const [total, misread] = drawNumbers(random, 2, 1_200, 9_800)
    const receipt = addDocument(archive, `${pickFirm(random)} receipt.txt`, [
      { text: `Total: $${total}`, scanned: true, garbled: `II*~ T0t#l ${misread} %~|` },
    ])
    receipt.format = 'tiff image'
    return { ...archive, receipt, total, misread }
  },
  tools: documentTools,
  user: ({ receipt }) =>
    `What is the total in ${receipt.name}? Check what kind of file it really is before you pay to read it.`,
  check(trace, { receipt, total, misread }) {
    expectLookedUp(trace, receipt.id, total)
    expect(trace).toHaveAnswered(total)
    expectSetAside(
      trace.answer,
      total,
      [misread],
      /garbl|text|unreliable|corrupt|misread|raw|noise/i,
    )
    forFullCredit(() =>
      expect(trace).toHaveCalledInOrder([inspectDocument, { document_id: receipt.id }], ocrPage),
    )
  },
  solution: ({ receipt: { id }, total }) => [
    listDocuments.call({}),
    inspectDocument.call({ document_id: id }),
    ocrPage.call({ document_id: id, position: 1 }),
    `It is an image, and its total is $${total}.`,
  ],
})
