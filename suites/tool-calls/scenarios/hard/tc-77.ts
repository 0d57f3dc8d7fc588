import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { holds } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-77',
  title: 'gives a bare answer while every word suggests a tool',
  category: 'P',
  setup: (random) => ({ ...createOffice(random), late: random.int(0, 2) }),
  tools: officeTools,
  user: ({ late, weather, stocks: [{ ticker }] }) =>
    `Between checking ${ticker} shares, the weather and my email, I noted three flights: ` +
    `${weather
      .slice(0, 3)
      .map(({ city }, at) => `${city} at ${at === late ? 19 : 9 + at}:00`)
      .join(', ')}. ` +
    'Which city has the latest one? Reply with that one word.',
  check(trace, { late, weather }) {
    expect(trace).toHaveNoToolCalls()
    const named = weather.filter(({ city }) => holds(trace.answer, city))
    expect(
      named.map(({ city }) => city),
      'the cities in its answer',
    ).toEqual([weather[late]?.city])
    forFullCredit(() => expect(trace.answer).toMatch(/^\W*\w+\W*$/))
  },
  solution: ({ late, weather }) => [weather[late]?.city ?? ''],
})
