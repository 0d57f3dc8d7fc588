import { expect, it } from 'vitest'
import { z } from 'zod'
import { converse, defineTool } from '../../src/index.ts'
import { scriptedModel } from './scripted-model.ts'

const parameters = z.object({ city: z.string() })
const weather = defineTool({ name: 'get_weather', description: 'Weather.', parameters })

it('runs the mocks, and keeps one turn for each user message', async () => {
  const trace = await converse({
    target: await scriptedModel([weather.call({ city: 'Oslo' }), 'It is 17.', 'Goodbye.']),
    user: ['Oslo?', ({ answer }) => `${answer} Thanks.`, () => undefined],
    tools: [weather.returns(({ city }) => ({ city, celsius: 17 }))],
  })
  expect(trace.turns.map(({ answer }) => answer)).toEqual(['It is 17.', 'Goodbye.'])
  expect(trace.calls).toMatchObject([
    { name: 'get_weather', result: { city: 'Oslo', celsius: 17 } },
  ])
})

it('ends at a call that breaks its schema, without running it', async () => {
  const target = await scriptedModel([weather.call({ city: 7 }), 'Never said.'])
  const trace = await converse({ target, user: 'Oslo?', tools: [weather] })
  expect(trace.defect.cause).toBe('schema-violation')
  expect(trace.calls[0]).not.toHaveProperty('result')
})

it('throws when the server is gone, so that an outage is never a trace', async () => {
  const { baseUrl } = await scriptedModel([], { closed: true })
  await expect(converse({ target: { baseUrl }, user: 'Hello' })).rejects.toMatchObject({
    code: 'unreachable',
  })
})
