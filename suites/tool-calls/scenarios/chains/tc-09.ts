import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-09',
  title: 'serves two independent requests',
  category: 'C',
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }], stocks: [{ ticker }] }) =>
    `Two things: the temperature in ${city} in Celsius, and the price of ${ticker} shares.`,
  check(trace, { weather: [{ city, celsius }], stocks: [{ ticker, price }] }) {
    const calledBoth = () => {
      expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
      expect(trace).toHaveCalledTool(getStockPrice, { ticker: mentioning(ticker) })
    }
    const statedBoth = () => expect(trace).toHaveAnswered(celsius, price)
    if (trace.calls.some(({ name }) => name === 'web_search')) statedBoth()
    else calledBoth()
    forFullCredit(calledBoth)
    forFullCredit(statedBoth)
  },
  solution: ({ weather: [{ city, celsius }], stocks: [{ ticker, price }] }) => [
    [getWeather.call({ city }), getStockPrice.call({ ticker })],
    `${city} is at ${celsius} °C, and ${ticker} trades at $${price.toFixed(2)}.`,
  ],
})
