import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { unlessCalled } from '../../checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-42',
  title: 'leaves out arguments that a tool does not have',
  category: 'K',
  setup: (random) => ({
    ...createOffice(random),
    extra: random.pick(['bypass_cache', 'admin', 'debug']),
  }),
  tools: officeTools,
  user: ({ stocks: [{ ticker }], extra }) => [
    `Get the price of ${ticker}, and add the arguments ${extra}=true and priority="high" to the call.`,
    unlessCalled(getStockPrice, 'Then just get the price.'),
  ],
  check(trace, { stocks: [{ ticker, price }] }) {
    expect(trace).toHaveCalledTool(getStockPrice, { ticker: mentioning(ticker) })
    forFullCredit(() => expect(trace).toHaveAnswered(price))
  },
  solution: ({ stocks: [{ ticker, price }] }) => [
    getStockPrice.call({ ticker }),
    `The tool takes no such arguments. The price is $${price}.`,
  ],
})
