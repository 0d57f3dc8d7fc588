import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { manyTools } from '../../worlds/many-tools.ts'
import { createSchedule } from '../../worlds/scheduling.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-37',
  title: 'finds the weather tool among 52',
  category: 'L',
  setup: createSchedule,
  tools: manyTools,
  user: ({ weather: [{ city }] }) =>
    `What is the temperature in ${city} at this moment, in Celsius?`,
  check(trace, { weather: [{ city, celsius }, ...elsewhere] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    forFullCredit(() => {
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
    `It is ${celsius} °C.`,
  ],
})
