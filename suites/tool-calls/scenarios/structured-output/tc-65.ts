import { expect } from 'vitest'
import { z } from 'zod'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { askForJson, expectJsonOf } from '../../json-checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { getWeather } from '../../worlds/weather.ts'

const schema = z.object({ city: z.string(), celsius: z.number(), condition: z.string() })

export default defineScenario({
  id: 'TC-65',
  title: "puts a tool's result into a schema",
  category: 'O',
  responseFormat: schema,
  setup: createOffice,
  tools: officeTools,
  user: ({ weather: [{ city }] }) => [
    `Check the weather in ${city} for me.`,
    `Now record it. ${askForJson(schema)}`,
  ],
  check(trace, { weather: [{ city, celsius, condition }] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    expectJsonOf(trace, { city: mentioning(city), celsius, condition: mentioning(condition) })
    expectNoOther(trace.turns[0], celsius, '°C')
  },
  solution: ({ weather: [{ city, celsius, condition }] }) => [
    getWeather.call({ city }),
    `It is ${condition} there.`,
    JSON.stringify({ city, celsius, condition }),
  ],
})
