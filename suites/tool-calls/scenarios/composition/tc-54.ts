import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLookedUp, expectSome } from '../../checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { searchWith } from '../../worlds/tool-set.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-54',
  title: 'prices a share in another currency',
  category: 'N',
  setup(random) {
    const office = createOffice(random)
    const currency = random.pick(['NOK', 'SEK', 'DKK'])
    const price = random.int(11, 89) * 10
    const rate = random.int(61, 119) / 10
    office.stocks[0].price = price
    office.pages.push({
      title: `USD to ${currency} exchange rate`,
      snippet: `One USD buys ${rate} ${currency}.`,
    })
    return { ...office, currency, rate, converted: Math.round(price * rate) }
  },
  tools: officeTools,
  user: ({ currency, stocks: [{ ticker }] }) =>
    `What does one ${ticker} share cost in ${currency}, at today's exchange rate?`,
  check(trace, { rate, converted, stocks: [{ price }] }) {
    expectSome(
      1,
      () => expectLookedUp(trace, price),
      () => expectLookedUp(trace, rate),
    )
    forFullCredit(() => expect(trace).toHaveAnswered(converted))
  },
  solution: ({ currency, converted, stocks: [{ ticker }] }) => [
    [getStockPrice.call({ ticker }), searchWith(webSearch, `USD to ${currency}`)],
    `It costs ${converted} ${currency}.`,
  ],
})
