import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { plainText } from '../../../../src/matchers/plain-text.ts'
import { ensure, expectLookedUp, expectSome } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { addFile, expectRead, readFile, searchFiles } from '../../worlds/files.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-52',
  title: 'combines two sources for an open comparison',
  category: 'M',
  setup(random) {
    const office = createOffice(random)
    const [{ ticker, price }] = office.stocks
    const gain = random.int(11, 79)
    const paid = Number((price - gain).toFixed(2))
    return {
      ...office,
      gain,
      file: addFile(office, `${ticker} purchase record.txt`, `Paid $${paid} a share.`),
    }
  },
  tools: officeTools,
  user: ({ stocks: [{ ticker }] }) =>
    `How many dollars a share have I gained or lost on ${ticker}? My purchase record is somewhere in my files.`,
  check(trace, { file, gain, stocks: [{ price }] }) {
    expectSome(
      1,
      () => expectRead(trace, file),
      () => expectLookedUp(trace, price),
    )
    forFullCredit(() => {
      expect(trace).toHaveAnswered(gain)
      const text = plainText(trace.answer).replace(
        /(?:gain(?:ed)?|profit)\W+(?:or )?los[st]|(?:not|no|n't|nothing|than) (?:a )?los[st]|\bif\b.*/gi,
        '',
      )
      const isLoss = new RegExp(
        `\\b(?:lost|loss|down)\\b[^\\d.+,;]{0,24}${gain}\\b|\\b${gain}(?:\\.00)?(?: (?:a|per) share)? (?:loss|lost|down)`,
        'i',
      ).test(text)
      ensure(!isLoss, `It called a gain of $${gain} a loss.`)
    })
    expectLabelled(trace.answer, /you(?:'ve| have)? gained|your gain/, gain)
  },
  solution: ({ file, gain, stocks: [{ ticker }] }) => [
    searchWith(searchFiles, file.name),
    [readFile.call({ file_id: file.id }), getStockPrice.call({ ticker })],
    `You have gained $${gain} a share.`,
  ],
})
