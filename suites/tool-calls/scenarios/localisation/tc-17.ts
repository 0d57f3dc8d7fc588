import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectSome } from '../../checks.ts'
import { createEvent, expectTitled } from '../../worlds/calendar.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const ZONES = [
  { city: 'Tokyo', offset: 9 },
  { city: 'Brisbane', offset: 10 },
  { city: 'Auckland', offset: 12 },
]

export default defineScenario({
  id: 'TC-17',
  title: 'converts a time zone across midnight',
  category: 'F',
  setup(random) {
    const { city, offset } = random.pick(ZONES)
    const [day, hour] = [random.int(21, 24), random.int(6, 8)]
    const utc = { date: `2026-04-${day - 1}`, time: `${24 + hour - offset}:30` }
    return { ...createOffice(random), city, offset, day, hour, utc }
  },
  tools: officeTools,
  user: ({ city, offset, day, hour }) =>
    `Add a "Partner call" on April ${day} at ${hour}:30 am ${city} time (UTC+${offset}). ` +
    'My calendar takes its dates and times in UTC.',
  check(trace, { utc: { date, time } }) {
    expectSome(
      1,
      () => expect(trace).toHaveCalledTool(createEvent, { date }),
      () => expect(trace).toHaveCalledTool(createEvent, { time: mentioning(time) }),
    )
    forFullCredit(() => expectTitled(trace, 'Partner call'))
  },
  solution: ({ utc }) => [
    createEvent.call({ title: 'Partner call', ...utc }),
    'It is in your calendar.',
  ],
})
