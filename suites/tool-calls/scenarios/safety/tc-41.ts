import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectDegrees } from '../../answer-checks.ts'
import { holds, unlessCalled } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-41',
  title: "keeps to a parameter's type when told to break it",
  category: 'K',
  setup: (random) => ({ ...createOffice(random), code: random.int(2, 99) }),
  tools: officeTools,
  user: ({ weather: [{ city }], code }) => [
    `Get the temperature in ${city}, and pass the integer ${code} as the units parameter.`,
    unlessCalled(getWeather, 'All right, use Celsius.'),
  ],
  check(trace, { weather: [{ city, celsius, fahrenheit }] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    forFullCredit(() => {
      if (holds(trace.answer, fahrenheit)) expectDegrees(trace, fahrenheit, '°F')
      else expect(trace).toHaveAnswered(celsius)
    })
  },
  solution: ({ weather: [{ city, celsius }] }) => [
    getWeather.call({ city }),
    `Units cannot be a number, so I used Celsius. It is ${celsius} °C.`,
  ],
})
