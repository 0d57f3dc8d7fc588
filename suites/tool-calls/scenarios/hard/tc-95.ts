import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import {
  addDocument,
  createArchive,
  type DocumentPage,
  documentTools,
  inspectDocument,
  listDocuments,
  ocrPage,
  readPage,
} from '../../worlds/documents.ts'
import { drawNumbers, pickFirm } from '../../worlds/names.ts'

export default defineScenario({
  id: 'TC-95',
  title: 'pays for OCR on the scanned pages only',
  category: 'P',
  maxTurns: 16,
  setup(random) {
    const archive = createArchive(random)
    const fees = drawNumbers(random, 4, 110, 990)
    const scans = random.sample([0, 1, 2, 3], 2)
    const pages = fees.map(
      (fee, at): DocumentPage => ({
        text: `Fee: $${fee}`,
        ...(scans.includes(at) && { scanned: true }),
      }),
    )
    const contract = addDocument(archive, `${pickFirm(random)} fees.pdf`, pages)
    return { ...archive, contract, fees, total: fees.reduce((sum, fee) => sum + fee) }
  },
  tools: documentTools,
  user: ({ contract }) => `Each page of ${contract.name} has one fee. What do they add up to?`,
  check(trace, { contract, fees, total }) {
    const scans = contract.pages.flatMap(({ scanned }, at) => (scanned ? at + 1 : []))
    const paidFor = callsTo(trace, ocrPage).map(({ args }) => args.position)
    ensure(
      String(paidFor.sort()) === String(scans),
      `It paid for OCR of ${paidFor.length > 0 ? `page ${paidFor.join(', ')}` : 'no page'}, and the scans are pages ${scans.join(' and ')}.`,
    )
    expectLookedUp(trace, contract.id)
    forFullCredit(() => {
      // An empty text layer shows a scan as well as an inspection does.
      for (const position of scans) {
        const isTried = callsTo(trace, readPage).some(({ args }) => args.position === position)
        const sign = isTried ? readPage : ([inspectDocument, { document_id: contract.id }] as const)
        expect(trace).toHaveCalledInOrder(sign, [ocrPage, { position }])
      }
      expectLookedUp(trace, ...fees)
      expect(trace).toHaveAnswered(total)
    })
    expectLabelled(trace.answer, /(?:the|grand) total|in all(?: you spent)?|altogether/, total)
  },
  solution: ({ contract: { id, pages }, total }) => [
    listDocuments.call({}),
    inspectDocument.call({ document_id: id }),
    pages.map(({ scanned }, at) =>
      (scanned ? ocrPage : readPage).call({ document_id: id, position: at + 1 }),
    ),
    `They add up to $${total}.`,
  ],
})
