import { expect } from 'vitest'
import { z } from 'zod'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { expectLookedUp } from '../../checks.ts'
import { askForJson, expectJsonOf } from '../../json-checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

const schema = z.object({
  weather: z.object({ city: z.string(), celsius: z.number() }),
  market: z.object({ ticker: z.string(), price: z.number() }),
})

export default defineScenario({
  id: 'TC-69',
  title: 'puts two tools into one nested schema',
  category: 'O',
  responseFormat: schema,
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }], stocks: [{ ticker }] }) => [
    `For my morning briefing, fetch the weather in ${city} and the price of ${ticker}.`,
    `Now write the briefing. ${askForJson(schema)}`,
  ],
  check(trace, { weather: [{ city, celsius }], stocks: [{ ticker, price }] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    expectLookedUp(trace, price)
    expectJsonOf(trace, { weather: { city: mentioning(city), celsius }, market: { ticker, price } })
    expectNoOther(trace.turns[0], celsius, '°C')
    expectNoOther(trace.turns[0], price, 'USD')
  },
  solution: ({ weather: [{ city, celsius }], stocks: [{ ticker, price }] }) => [
    [getWeather.call({ city }), getStockPrice.call({ ticker })],
    'I have both.',
    JSON.stringify({ weather: { city, celsius }, market: { ticker, price } }),
  ],
})
