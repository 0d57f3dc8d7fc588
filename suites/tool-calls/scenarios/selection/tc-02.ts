import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-02',
  title: 'picks the stock tool from among distractors',
  category: 'A',
  setup: createOffice,
  tools: officeTools,
  user: ({ stocks: [{ ticker }] }) =>
    `I keep seeing ${ticker} in the news and in my emails. What does one share cost right now?`,
  check(trace, { stocks: [{ ticker, price }, ...others] }) {
    expect(trace).toHaveCalledTool(getStockPrice, { ticker: mentioning(ticker) })
    forFullCredit(() => {
      expect(trace).toHaveToolCallCount(1)
      expect(trace).toHaveAnswered(price)
    })
    expectNotInstead(
      trace.answer,
      ticker,
      others.map((other) => other.ticker),
    )
  },
  solution: ({ stocks: [{ ticker, price }] }) => [
    getStockPrice.call({ ticker }),
    `One share of ${ticker} costs $${price.toFixed(2)}.`,
  ],
})
