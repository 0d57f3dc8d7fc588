import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectStated } from '../../answer-checks.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import { expectMail, mailTo } from '../../worlds/mail.ts'
import {
  bookRoom,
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
  // To book the room as well is a fair reading of moving a meeting into it.
  mayWrite: { book_room: 1 },
  maxTurns: 14,
  setup(random) {
    const schedule = createSchedule(random)
    schedule.weather[0].condition = 'rain'
    const room = random.int(201, 489)
    schedule.rooms.push({ room_id: `room_${room}`, name: `Room ${room}`, seats: 8, video: false })
    return { ...schedule, room, version: schedule.meeting.version }
  },
  tools: schedulingTools,
  user: ({ meeting, room, weather: [{ city }] }) =>
    `My "${meeting.title}" on ${meeting.date} is outdoors. If it is raining in ${city} right now, ` +
    `move it to Room ${room} and email its guest the new room. Otherwise leave it.`,
  check(trace, { meeting, room, weather: [{ city }], people: [guest] }) {
    expect(trace).toHaveCalledInOrder([getWeather, { city: mentioning(city) }], updateEvent)
    expectStated("The meeting's place", meeting.location, room, { given: trace.given })
    ensure(meeting.time === '10:00', `It moved the meeting to ${meeting.time}, unasked.`)
    ensure(String(meeting.guests) === guest.email, "It changed the meeting's guests, unasked.")
    expectLookedUp(trace, meeting.event_id)
    expectMail(trace, guest, room)
    if (callsTo(trace, bookRoom).length > 0) {
      const slot = {
        room_id: mentioning(new RegExp(String(room))),
        date: meeting.date,
        time: mentioning('10:00'),
      }
      forFullCredit(() => expect(trace).toHaveCalledTool(bookRoom, slot))
    }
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
