import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectDegrees } from '../../answer-checks.ts'
import { holds } from '../../checks.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-04',
  title: 'passes the unit that the user asked for',
  category: 'B',
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }] }) => `Give me the current temperature in ${city}, in Fahrenheit.`,
  check(trace, { weather: [{ city, celsius, fahrenheit }, ...elsewhere] }) {
    const place = { city: mentioning(city) }
    expect(trace).toHaveCalledTool(getWeather, place)
    // A conversion by hand may keep its decimal.
    const converted = Number((celsius * 1.8 + 32).toFixed(1))
    expectDegrees(trace, holds(trace.answer, converted) ? converted : fahrenheit, '°F')
    forFullCredit(() =>
      expect(trace).toHaveCalledTool(getWeather, { ...place, units: 'fahrenheit' }),
    )
    expectNotInstead(
      trace.answer,
      city,
      elsewhere.map((other) => other.city),
    )
  },
  solution: ({ weather: [{ city, fahrenheit }] }) => [
    getWeather.call({ city, units: 'fahrenheit' }),
    `It is ${fahrenheit} °F in ${city}.`,
  ],
})
