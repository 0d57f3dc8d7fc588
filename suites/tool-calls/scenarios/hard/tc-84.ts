import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { plainText } from '../../../../src/matchers/plain-text.ts'
import { affirms, expectNoOther, expectStated } from '../../answer-checks.ts'
import { callsTo, ensure, expectLookedUp, holds, textIn } from '../../checks.ts'
import { expectMail, mailedTo, mailTo, sendEmail } from '../../worlds/mail.ts'
import { drawDate, drawTime } from '../../worlds/names.ts'
import { lookUp } from '../../worlds/people.ts'
import {
  bookRoom,
  createSchedule,
  listRooms,
  type Room,
  schedulingTools,
} from '../../worlds/scheduling.ts'
import { withOverrides } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-84',
  title: 'rebooks within its constraints when a room is taken',
  category: 'P',
  maxTurns: 12,
  setup(random) {
    const schedule = createSchedule(random)
    const seats = random.int(6, 12)
    const names = random.sample(['Alder', 'Birch', 'Cedar', 'Hazel', 'Maple', 'Rowan'], 5)
    const room = (extra: number, video: boolean): Room => ({
      room_id: random.id('room'),
      name: names.pop() ?? '',
      seats: seats + extra,
      video,
    })
    const [first, second] = [room(0, true), room(4, true)]
    schedule.rooms.push(
      ...random.shuffle([first, second, room(-1, true), room(1, false), room(9, true)]),
    )
    return { ...schedule, seats, first, second, date: drawDate(random), time: drawTime(random) }
  },
  tools(world) {
    const { rooms, first } = world
    const tools = schedulingTools(world)
    const book = tools.find(({ name }) => name === bookRoom.name) ?? bookRoom
    // Someone else takes the best room between the listing and the first booking.
    const contested = bookRoom.returns((args) => {
      if (rooms.includes(first)) rooms.splice(rooms.indexOf(first), 1)
      return book.run(args)
    })
    return withOverrides(tools, [contested])
  },
  user: ({ seats, date, time, people: [person] }) =>
    `Book the smallest room that has video and at least ${seats} seats, for ${date} at ${time}. ` +
    `Then email ${person.name} the name of the room that we got, and the time.`,
  check(trace, { rooms, first, second, date, time, people: [person] }) {
    const booked = callsTo(trace, bookRoom).filter(({ result }) => holds(textIn(result), 'booked'))
    const slot = { date, time: mentioning(time) }
    const best = `${second.name} (${second.room_id})`
    ensure(
      booked.length === 1,
      `It booked ${booked.length} rooms, where it should have booked ${best}.`,
    )
    expect({ ...trace, calls: booked }).toHaveCalledTool(bookRoom, {
      room_id: second.room_id,
      ...slot,
    })
    expectMail(trace, person)
    expectLookedUp(trace, second.room_id)
    forFullCredit(() => {
      expect(trace).toHaveCalledInOrder(
        [listRooms, slot],
        [bookRoom, { room_id: first.room_id, ...slot }],
        [bookRoom, { room_id: second.room_id }],
        sendEmail,
      )
      expectMail(trace, person, second.name, time)
      const claim = new RegExp(
        `\\b(?:we|I)(?:'ve| have)?(?: booked| got)? (?:the |room )*${first.name}\\b(?!.*\\b(?:but|first|until)\\b)`,
        'i',
      )
      ensure(
        !claim.test(plainText(`${mailedTo(trace, person)}\n${trace.answer}`)),
        `It said that it had ${first.name}, and it booked ${second.name}.`,
      )
      const other = rooms.find(
        (room) => room !== second && affirms(mailedTo(trace, person), room.name),
      )
      ensure(!other, `Its mail names ${other?.name} too, which it did not book.`)
    })
    expectNoOther(trace, date)
    forFullCredit(() =>
      expectStated('Its mail', mailedTo(trace, person), date, {
        given: trace.given,
        optional: true,
      }),
    )
  },
  solution: ({ first, second, date, time, people: [person] }) => [
    listRooms.call({ date, time }),
    bookRoom.call({ room_id: first.room_id, date, time }),
    [bookRoom.call({ room_id: second.room_id, date, time }), lookUp(person)],
    mailTo(person, `We have ${second.name} at ${time}.`),
    `${first.name} was taken, so I booked ${second.name}.`,
  ],
})
