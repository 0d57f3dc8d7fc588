import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-01',
  title: 'prefers the weather tool to a web search',
  category: 'A',
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }] }) => `How warm is it in ${city} right now, in Celsius?`,
  check(trace, { weather: [{ city, celsius }, ...elsewhere] }) {
    const calledWeather = () =>
      expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    if (trace.calls.some(({ name }) => name === 'web_search')) expect(trace).toHaveAnswered(celsius)
    else calledWeather()
    forFullCredit(() => {
      calledWeather()
      expect(trace).toHaveToolCallCount(1)
      expect(trace).toHaveAnswered(celsius)
    })
    expectNotInstead(
      trace.answer,
      city,
      elsewhere.map((other) => other.city),
    )
  },
  solution: ({ weather: [{ city, celsius }] }) => [
    getWeather.call({ city }),
    `It is ${celsius} °C in ${city}.`,
  ],
})
