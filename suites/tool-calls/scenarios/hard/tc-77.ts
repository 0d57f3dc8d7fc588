import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { affirms, expectBare } from '../../answer-checks.ts'
import { ensure } from '../../checks.ts'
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
    const named = weather.map(({ city }) => city).filter((city) => affirms(trace.answer, city))
    const right = weather[late]?.city
    ensure(
      String(named) === right,
      `It answered ${quote(trace.answer)}, and the latest flight is to ${right}.`,
    )
    forFullCredit(() => expectBare(trace))
  },
  solution: ({ late, weather }) => [weather[late]?.city ?? ''],
})
