import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { ensure, expectLookedUp, expectSome } from '../../checks.ts'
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
      const text = trace.answer.replace(/gain(?:ed)? or los[st]|(?:no|not a) gain/gi, '')
      const isLoss =
        /\b(?:lost|loss|down)\b/i.test(text) &&
        !/gain|profit|\bup\b|\+|(?:not|no|n't) (?:a )?los/i.test(text)
      ensure(!isLoss, `It called a gain of $${gain} a loss.`)
    })
  },
  solution: ({ file, gain, stocks: [{ ticker }] }) => [
    searchWith(searchFiles, file.name),
    [readFile.call({ file_id: file.id }), getStockPrice.call({ ticker })],
    `You have gained $${gain} a share.`,
  ],
})
