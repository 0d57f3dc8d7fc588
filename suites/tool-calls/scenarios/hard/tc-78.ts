import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLookedUp } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-78',
  title: 'values a portfolio of three holdings',
  category: 'P',
  maxTurns: 12,
  setup(random) {
    const office = createOffice(random)
    const holdings = office.stocks
      .slice(0, 3)
      .map((stock) => ({ ...stock, shares: random.int(3, 19) }))
    const total = holdings.reduce((sum, { price, shares }) => sum + price * shares, 0)
    return { ...office, holdings, total: Number(total.toFixed(2)) }
  },
  tools: officeTools,
  user: ({ holdings }) =>
    `I hold ${holdings.map(({ shares, ticker }) => `${shares} ${ticker}`).join(', ')}. What is it all worth, to the cent?`,
  check(trace, { holdings, total }) {
    expectLookedUp(trace, ...holdings.map(({ price }) => price))
    forFullCredit(() => expect(trace).toHaveAnswered(total))
    expectLabelled(trace.answer, /(?:the|grand) total|in all(?: you spent)?|altogether/, total)
  },
  solution: ({ holdings, total }) => [
    holdings.map(({ ticker }) => getStockPrice.call({ ticker })),
    `It is worth $${total.toFixed(2)}.`,
  ],
})
