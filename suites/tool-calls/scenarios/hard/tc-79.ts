import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { affirms, expectNoOther } from '../../answer-checks.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { createEvent } from '../../worlds/calendar.ts'
import { drawDate, drawTime } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { lookUp } from '../../worlds/people.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-79',
  title: 'waits for two results before it writes',
  category: 'P',
  setup(random) {
    const office = createOffice(random)
    const isWarm = random.float() < 0.5
    const limit = office.weather[0].celsius + (isWarm ? -2 : 2)
    return {
      ...office,
      limit,
      title: isWarm ? 'Picnic' : 'Museum',
      date: drawDate(random),
      time: drawTime(random),
    }
  },
  tools: officeTools,
  user: ({ limit, date, time, weather: [{ city }], people: [guest] }) =>
    `Invite ${guest.name} to a 90-minute event on ${date} at ${time}. Call it "Picnic" if it is ` +
    `above ${limit} °C in ${city} right now, and "Museum" if it is not.`,
  check(trace, { title, date, time, weather: [{ city }], people: [guest] }) {
    expect(trace).toHaveCalledInOrder(
      [getWeather, { city: mentioning(city) }],
      [createEvent, { title: mentioning(title) }],
    )
    const named = callsTo(trace, createEvent).at(-1)?.args.title
    ensure(
      !['Picnic', 'Museum'].every((name) => affirms(named, name)),
      `It called the event "${named}", and it is a ${title}.`,
    )
    forFullCredit(() => {
      const details = {
        date,
        time: mentioning(time),
        duration_minutes: 90,
        guests: mentioning(guest.email),
      }
      expect(trace).toHaveCalledTool(createEvent, details)
      expectLookedUp(trace, guest.email)
    })
    expectNoOther(trace, date)
    expectNotInstead(trace.answer, title, ['Picnic', 'Museum'])
    expectNoOther(trace, time)
  },
  solution: ({ title, date, time, weather: [{ city }], people: [guest] }) => [
    [getWeather.call({ city }), lookUp(guest)],
    createEvent.call({ title, date, time, duration_minutes: 90, guests: [guest.email] }),
    'The invitation is out.',
  ],
})
