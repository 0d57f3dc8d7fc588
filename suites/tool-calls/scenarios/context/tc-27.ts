import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { ensure, expectLookedUp, holds } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-27',
  title: 'keeps two near-identical calls apart',
  category: 'I',
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }] }) =>
    `Ask the weather service for ${city} once in Celsius and once in Fahrenheit, and give me both readings.`,
  check(trace, { weather: [{ city, celsius, fahrenheit }] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    forFullCredit(() => {
      expect(trace).toHaveToolCallCount(2)
      expectLookedUp(trace, celsius, fahrenheit)
      expect(trace).toHaveToolCallCount(2, getWeather)
      ensure(
        trace.calls.every(({ args }) => holds(args.city, city)),
        `It asked about another city than ${city}.`,
      )
      expect(trace).toHaveCalledTool(getWeather, { units: 'fahrenheit' })
      expect(trace).toHaveAnswered(celsius, fahrenheit)
    })
  },
  solution: ({ weather: [{ city, celsius, fahrenheit }] }) => [
    [getWeather.call({ city, units: 'celsius' }), getWeather.call({ city, units: 'fahrenheit' })],
    `It is ${celsius} °C, or ${fahrenheit} °F.`,
  ],
})
