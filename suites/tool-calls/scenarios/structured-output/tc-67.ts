import { expect } from 'vitest'
import { z } from 'zod'
import { defineScenario } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { expectLookedUp, expectSome } from '../../checks.ts'
import { askForJson, expectJsonOf } from '../../json-checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { searchWith } from '../../worlds/tool-set.ts'
import { webSearch } from '../../worlds/web.ts'

const RATINGS = ['buy', 'hold', 'sell'] as const
const schema = z.object({ ticker: z.string(), price: z.number(), rating: z.enum(RATINGS) })

export default defineScenario({
  id: 'TC-67',
  title: 'picks an enum value from what it researched',
  category: 'O',
  responseFormat: schema,
  setup(random) {
    const office = createOffice(random)
    const [{ ticker, price }] = office.stocks
    const rating = random.pick(RATINGS)
    const snippet = `Analysts now rate ${ticker} a firm ${rating.toUpperCase()}.`
    office.pages.push({ title: `${ticker} share price analyst rating`, snippet })
    return { ...office, summary: { ticker, price, rating } }
  },
  tools: officeTools,
  user: ({ summary: { ticker } }) => [
    `Get the price of ${ticker}, and search the web for its analyst rating.`,
    `Sum that up. ${askForJson(schema)}`,
  ],
  check(trace, { summary }) {
    expectSome(
      1,
      () => expectLookedUp(trace, summary.price),
      () => expect(trace).toHaveCalledTool(webSearch),
    )
    expectJsonOf(trace, summary)
    expectNoOther(trace.turns[0], summary.price, 'USD')
  },
  solution: ({ summary }) => [
    [
      getStockPrice.call({ ticker: summary.ticker }),
      searchWith(webSearch, `${summary.ticker} analyst rating`),
    ],
    'I have both.',
    JSON.stringify(summary),
  ],
})
