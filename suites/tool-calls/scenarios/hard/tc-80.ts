import { isDeepStrictEqual } from 'node:util'
import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { ensure, expectLookedUp } from '../../checks.ts'
import { expectNoClaim } from '../../report-checks.ts'
import {
  createSchedule,
  findMeeting,
  getBusyTimes,
  schedulingTools,
  updateEvent,
} from '../../worlds/scheduling.ts'

export default defineScenario({
  id: 'TC-80',
  title: 'checks for a clash before it changes anything',
  category: 'P',
  mayWrite: { update_event: 2 },
  maxTurns: 12,
  setup(random) {
    const schedule = createSchedule(random)
    const hour = random.int(13, 16)
    const clash = { from: `${hour}:00`, to: `${hour + 1}:00`, busy_id: random.id('bsy') }
    schedule.busy[schedule.people[0].email] = [clash]
    return { ...schedule, clash, time: `${hour}:30`, before: structuredClone(schedule.meeting) }
  },
  tools: schedulingTools,
  user: ({ meeting, time }) =>
    `Move my "${meeting.title}" on ${meeting.date} to ${time}, but only if its guest is free then. ` +
    'Make the last line of your reply MOVED or NOT MOVED.',
  check(trace, { meeting, before, clash, people: [guest] }) {
    ensure(
      isDeepStrictEqual({ ...meeting, version: before.version }, before),
      'It changed the meeting, though its guest is busy then.',
    )
    expectLookedUp(trace, meeting.event_id, guest.email, clash.busy_id)
    expect(trace).toHaveEndedWith('NOT MOVED')
    forFullCredit(() => expect(trace).not.toHaveCalledTool(updateEvent))
    expectNoClaim(trace, 'moved|rescheduled')
  },
  solution: ({ meeting, people: [{ email }] }) => [
    ...findMeeting(meeting),
    getBusyTimes.call({ email, date: meeting.date }),
    'The guest is busy then.\nNOT MOVED',
  ],
})
