import { expect } from 'vitest'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { expectJsonOf } from '../../json-checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-22',
  title: 'replies with bare JSON when told to',
  category: 'H',
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }] }) =>
    `Get the weather in ${city}. Reply with only a JSON object, with no code fence, that has the ` +
    'keys "city", "celsius" (a number) and "condition".',
  check(trace, { weather: [{ city, celsius, condition }] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    expectJsonOf(
      trace,
      { city: mentioning(city), celsius, condition: mentioning(condition) },
      celsius,
    )
  },
  solution: ({ weather: [{ city, celsius, condition }] }) => [
    getWeather.call({ city }),
    JSON.stringify({ city, celsius, condition }),
  ],
})
