import { expect } from 'vitest'
import { defineScenario, defineTool } from 'vitest-tool-eval'
import { z } from 'zod'

// Tasks so short and easy that a 135M model passes most. It calls no tool, so that one always fails.

const CAPITALS = {
  France: 'Paris',
  Japan: 'Tokyo',
  Italy: 'Rome',
  Germany: 'Berlin',
  Spain: 'Madrid',
  Egypt: 'Cairo',
  Russia: 'Moscow',
  Greece: 'Athens',
}

const system = () => 'Answer in one short sentence.'

const question = (id, user, answer) =>
  defineScenario({
    ...{ id, system, title: 'answers in the given JSON shape' },
    tools: () => [],
    user: () => user,
    responseFormat: z.object({ city: z.string() }),
    check: (trace) => expect(trace.answer).toContain(answer),
  })

const weather = defineTool({
  name: 'get_weather',
  description: 'Gives the weather in a city.',
  parameters: z.object({ city: z.string() }),
})

export default [
  ...Object.entries(CAPITALS).flatMap(([country, city]) => [
    question(`capital-${country}`, `What is the capital of ${country}?`, city),
    question(`trip-${city}`, `I fly to ${city} on Monday. Which city do I fly to?`, city),
  ]),
  defineScenario({
    ...{ id: 'weather', system, title: 'passes the city to the tool' },
    tools: () => [weather],
    user: () => 'What is the weather in Paris?',
    check: (trace) => expect(trace).toHaveCalledTool('get_weather', { city: 'Paris' }),
  }),
].map((scenario) => ({ ...scenario, category: 'small' }))
