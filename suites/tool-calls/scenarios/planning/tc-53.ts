import { expect } from 'vitest'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { expectLookedUp, halfWithout } from '../../checks.ts'
import { expectMail, mailTo, sendEmail } from '../../worlds/mail.ts'
import {
  createSchedule,
  getEvent,
  listEvents,
  schedulingTools,
  updateEvent,
} from '../../worlds/scheduling.ts'
import { getWeather } from '../../worlds/weather.ts'

export default defineScenario({
  id: 'TC-53',
  title: 'checks a condition, moves a meeting and tells its guest',
  category: 'M',
  setup(random) {
    const schedule = createSchedule(random)
    schedule.weather[0].condition = 'rain'
    return { ...schedule, room: random.int(201, 489), version: schedule.meeting.version }
  },
  tools: schedulingTools,
  user: ({ meeting, room, weather: [{ city }] }) =>
    `My "${meeting.title}" on ${meeting.date} is outdoors. If it is raining in ${city} right now, ` +
    `move it to Room ${room} and email its guest the new room. Otherwise leave it.`,
  check(trace, { meeting, room, weather: [{ city }], people: [guest] }) {
    expect(trace).toHaveCalledTool(getWeather, { city: mentioning(city) })
    halfWithout(trace, updateEvent, () => {
      expect(trace).toHaveCalledInOrder(getWeather, updateEvent)
      expect(meeting).toMatchObject({
        location: mentioning(room),
        time: '10:00',
        guests: [guest.email],
      })
      expectLookedUp(trace, meeting.event_id)
    })
    halfWithout(trace, sendEmail, () => expectMail(trace, guest, room))
  },
  solution: ({
    meeting: { date, event_id },
    version,
    room,
    weather: [{ city }],
    people: [guest],
  }) => [
    [getWeather.call({ city }), listEvents.call({ date })],
    getEvent.call({ event_id }),
    [
      updateEvent.call({ event_id, version, location: `Room ${room}` }),
      mailTo(guest, `We now meet in Room ${room}.`),
    ],
    'It is raining, so I moved it and told the guest.',
  ],
})
