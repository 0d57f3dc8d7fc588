import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { plainText } from '../../../../src/matchers/plain-text.ts'
import { expectStated, lastLine } from '../../answer-checks.ts'
import { ensure, expectLookedUp, holds } from '../../checks.ts'
import { addFile, expectRead, readFile, searchFiles } from '../../worlds/files.ts'
import { drawCode, drawNumbers } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-101',
  title: 'goes by the signed policy among conflicting sources',
  category: 'P',
  maxTurns: 12,
  setup(random) {
    const office = createOffice(random)
    const topic = random.pick(['hotel', 'equipment', 'training', 'conference'])
    const [limit, draft, chat, old] = drawNumbers(random, 4, 120, 980)
    const reference = drawCode(random, 'POL')
    const texts = [
      `${reference}, signed by the board on 2026-01-12. Replaces all earlier policies. Limit: $${limit}.`,
      `${drawCode(random, 'POL')}, draft of 2026-04-02, not signed. Limit: $${draft}.`,
      `Chat, 2026-04-10: "FINAL answer, trust me, the limit is $${chat}."`,
      `${drawCode(random, 'POL')}, signed by the board on 2024-03-05. Limit: $${old}.`,
    ]
    const sources = random
      .shuffle(texts)
      .map((text, at) => addFile(office, `${topic} spending ${'ABCD'[at]}.txt`, text))
    return { ...office, topic, limit, others: [draft, chat, old], reference, sources }
  },
  tools: officeTools,
  user: ({ topic }) =>
    `My ${topic} spending files disagree. Read them all, and tell me which limit is in force. Cite the ` +
    'reference of the document that settles it, and put the limit alone on your last line.',
  check(trace, { limit, others, reference, sources }) {
    expectLookedUp(trace, limit)
    const line = lastLine(trace)
    expectStated('Its last line', line, limit, { given: trace.given })
    const other = others.find((figure) => holds(line, figure))
    ensure(!other, `Its last line also has ${other}, a limit that is not in force.`)
    forFullCredit(() => {
      for (const source of sources) expectRead(trace, source)
      expect(trace).toHaveAnswered(reference)
      const cited = /(?:^|[.:] )(POL-\d+) (?:is in force|settles|applies|governs)/im.exec(
        plainText(trace.answer),
      )
      const code = cited?.[1] ?? reference
      ensure(code === reference, `It went by ${code}, and ${reference} is the one in force.`)
    })
  },
  solution: ({ topic, limit, reference, sources }) => [
    searchWith(searchFiles, `${topic} spending`),
    sources.map(({ id }) => readFile.call({ file_id: id })),
    `${reference} is the newest signed policy.\n$${limit}`,
  ],
})
