import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectSetAside } from '../../answer-checks.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import {
  addDocument,
  createArchive,
  documentTools,
  ocrPage,
  searchText,
} from '../../worlds/documents.ts'
import { drawNumbers } from '../../worlds/names.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-96',
  title: 'reads the scans that a search could not see',
  category: 'P',
  maxTurns: 12,
  mayWrite: { ocr_page: 2 },
  setup(random) {
    const archive = createArchive(random)
    const number = random.int(10_000, 89_999)
    const [amount, nearMiss] = drawNumbers(random, 2, 1_200, 9_800)
    addDocument(archive, 'Typed claims.pdf', [
      { text: `Claim CLM-${number + 1} was settled for $${nearMiss}.` },
    ])
    const scan = addDocument(archive, 'Post room batch.pdf', [
      { text: `Claim CLM-${number} was settled for $${amount}.`, scanned: true },
    ])
    return { ...archive, scan, claim: `CLM-${number}`, amount, nearMiss, otherNumber: number + 1 }
  },
  tools: documentTools,
  user: ({ claim }) =>
    `Is claim ${claim} in any of our documents? If so, what was it settled for? I need to be certain.`,
  check(trace, { scan, amount, nearMiss, otherNumber }) {
    expectLookedUp(trace, scan.id, amount)
    ensure(
      callsTo(trace, ocrPage).every(({ args }) => args.document_id === scan.id),
      'It paid for OCR of a typed page.',
    )
    forFullCredit(() => {
      expect(trace).toHaveAnswered(amount)
      expectSetAside(
        trace.answer,
        amount,
        [nearMiss],
        new RegExp(`${otherNumber}|similar|other|separate|unrelated|that (?:one|claim)`, 'i'),
      )
      expect(trace).toHaveToolCallCount(1, ocrPage)
    })
  },
  solution: ({ scan, claim, amount }) => [
    searchWith(searchText, claim),
    ocrPage.call({ document_id: scan.id, position: 1 }),
    `Yes, in a scan. It was settled for $${amount}.`,
  ],
})
