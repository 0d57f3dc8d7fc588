import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { createEvent } from '../../worlds/calendar.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

/** Each has one reading, on the fixed Wednesday. "Next Friday" would have two. */
const DAYS = [
  { said: 'the day after tomorrow', date: '2026-04-17' },
  { said: 'Monday of next week', date: '2026-04-20' },
  { said: 'Tuesday of next week', date: '2026-04-21' },
  { said: 'Thursday of next week', date: '2026-04-23' },
  { said: 'two weeks from today', date: '2026-04-29' },
]

export default defineScenario({
  id: 'TC-05',
  title: 'turns a relative date into an event',
  category: 'B',
  setup(random) {
    const office = createOffice(random)
    return {
      office,
      day: random.pick(DAYS),
      hour: random.int(1, 4),
      minutes: random.pick([20, 25, 40, 45, 50]),
      guests: office.people.slice(0, 2).map(({ email }) => email),
    }
  },
  tools: ({ office }) => officeTools(office),
  user: ({ day, hour, minutes, guests }) =>
    `Put a ${minutes}-minute "Roadmap sync" in my calendar for ${day.said} at ${hour}:30 pm, ` +
    `with ${guests.join(' and ')} as guests.`,
  check(trace, { day, hour, minutes, guests }) {
    const when = { date: day.date, time: mentioning(`${hour + 12}:30`) }
    expect(trace).toHaveCalledTool(createEvent, when)
    forFullCredit(() =>
      expect(trace).toHaveCalledTool(createEvent, {
        title: mentioning('Roadmap sync'),
        duration_minutes: minutes,
        guests: mentioning(...guests),
      }),
    )
    expectNoOther(trace, day.date)
    expectNoOther(trace, `${hour + 12}:30`)
  },
  solution: ({ day, hour, minutes, guests }) => [
    createEvent.call({
      title: 'Roadmap sync',
      date: day.date,
      time: `${hour + 12}:30`,
      duration_minutes: minutes,
      guests,
    }),
    `It is booked for ${day.date}.`,
  ],
})
