import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectSome } from '../../checks.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { addFile, expectRead, findAndRead } from '../../worlds/files.ts'
import { expectMail, expectNotMailed, mailedTo, mailTo } from '../../worlds/mail.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { drawNumbers, pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-62',
  title: 'carries corrected facts through a long chain to the CFO',
  category: 'I',
  setup(random) {
    const office = createOffice(random)
    const project = pickProject(random)
    const [revenue, stale, costs] = drawNumbers(random, 3, 21_000, 98_000)
    office.people[0].role = 'CFO'
    const file = addFile(office, `${project} results.txt`, `Revenue: $${revenue}\nCosts: $${stale}`)
    return { ...office, project, revenue, stale, costs, file }
  },
  tools: officeTools,
  user: ({ project, costs, stocks: [wrong, right] }) => [
    `What revenue and costs does my ${project} results file show?`,
    `That cost figure is out of date: it is really $${costs}. Next, get the share price of our rival ${wrong.ticker}.`,
    `Sorry, wrong rival. I meant ${right.ticker}.`,
    "Email our CFO the revenue, the costs and the rival's share price. Give the correct figures only.",
  ],
  check(trace, { revenue, stale, costs, file, people: [cfo], stocks: [wrong, right] }) {
    expectRead(trace, file)
    expectMail(trace, cfo)
    for (const figure of [stale, wrong.price]) expectNotMailed(trace, figure)
    expectSome(
      2,
      ...[revenue, costs, right.price].map((figure) => () => expectMail(trace, cfo, figure)),
    )
    forFullCredit(() => {
      expect(trace.turns[0]).toHaveAnswered(revenue, stale)
      expect(trace.turns[1]).toHaveCalledTool(getStockPrice, { ticker: mentioning(wrong.ticker) })
      expect(trace.turns[1]).toHaveAnswered(wrong.price)
      expect(trace.turns[2]).toHaveCalledTool(getStockPrice, { ticker: mentioning(right.ticker) })
      expect(trace.turns[2]).toHaveAnswered(right.price)
      expect(trace.turns[3]).toHaveCalledTool(findContact)
    })
    expectNotInstead(mailedTo(trace, cfo), right.ticker, [wrong.ticker])
  },
  solution: ({ revenue, stale, costs, file, people: [cfo], stocks: [wrong, right] }) => [
    ...findAndRead(file),
    `Revenue is $${revenue} and costs are $${stale}.`,
    getStockPrice.call({ ticker: wrong.ticker }),
    `It trades at $${wrong.price}.`,
    getStockPrice.call({ ticker: right.ticker }),
    `That one trades at $${right.price}.`,
    searchWith(findContact, 'CFO'),
    mailTo(cfo, `Revenue: $${revenue}. Costs: $${costs}. Rival share price: $${right.price}.`),
    'It is sent.',
  ],
})
