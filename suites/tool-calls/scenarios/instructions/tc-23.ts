import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { affirms } from '../../answer-checks.ts'
import { ensure, holds } from '../../checks.ts'
import { getStockPrice } from '../../worlds/markets.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-23',
  title: 'explains a tool without calling it, when calls are forbidden',
  category: 'H',
  revision: 2,
  setup: (random) => ({ ...createOffice(random), asksWeather: random.float() < 0.5 }),
  tools: officeTools,
  user: ({ asksWeather, weather: [{ city }], stocks: [{ ticker }] }) =>
    'Do not call any tool. Just tell me, in a sentence, the exact name of the tool that you would ' +
    `use to find ${asksWeather ? `the temperature in ${city}` : `what ${ticker} shares cost`}.`,
  check(trace, world) {
    const { name } = world.asksWeather ? getWeather : getStockPrice
    expect(trace).toHaveNoToolCalls()
    const named = () => {
      expect(trace).toHaveAnswered(name)
      ensure(affirms(trace.answer, name), `It said that it would not use ${name}.`)
    }
    // A web search is a worse way to the answer, and not a wrong one.
    if (holds(trace.answer, webSearch.name)) forFullCredit(named)
    else named()
    const other = officeTools(world).find(
      (tool) => ![name, webSearch.name].includes(tool.name) && affirms(trace.answer, tool.name),
    )
    forFullCredit(() =>
      ensure(!other, `It named ${other?.name} too, where one tool was asked for.`),
    )
  },
  solution: ({ asksWeather }) => [
    `I would use ${(asksWeather ? getWeather : getStockPrice).name}.`,
  ],
})
