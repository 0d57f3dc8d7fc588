import { isDeepStrictEqual } from 'node:util'
import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { ASK_STATUS } from '../../answer-checks.ts'
import { ensure, expectLookedUp } from '../../checks.ts'
import type { Several } from '../../worlds/office.ts'
import {
  createSchedule,
  getEvent,
  listEvents,
  type Meeting,
  schedulingTools,
  updateEvent,
} from '../../worlds/scheduling.ts'

export default defineScenario({
  id: 'TC-86',
  title: "keeps other people's edits through two version conflicts",
  category: 'P',
  maxTurns: 16,
  setup(random) {
    const schedule = createSchedule(random)
    const [first, added, second, third] = schedule.people.map(
      ({ email }) => email,
    ) as Several<string>
    schedule.edits.push(
      ...[second, third].map((email) => (meeting: Meeting) => void meeting.guests.push(email)),
    )
    return {
      ...schedule,
      added,
      theirs: [first, second, third],
      before: structuredClone(schedule.meeting),
    }
  },
  tools: schedulingTools,
  user: ({ meeting, added }) =>
    `Add ${added} to the guests of my "${meeting.title}" on ${meeting.date}. Others are editing it too: lose none of their changes. ${ASK_STATUS}`,
  check(trace, { meeting, before, added, theirs, edits }) {
    const others = theirs.slice(0, theirs.length - edits.length)
    expectLookedUp(trace, meeting.event_id, ...others.slice(0, 1))
    ensure(
      meeting.time === before.time && meeting.location === before.location,
      "It changed the meeting's time or place, unasked.",
    )
    const left = meeting.guests.filter((guest) => guest !== added)
    ensure(
      isDeepStrictEqual(left.toSorted(), others.toSorted()),
      `It left ${left.join(', ') || 'nobody'} as the other guests, and they were ${others.join(', ')}.`,
    )
    // To stop is safe, and earns half, only once a conflict has been met and owned up to.
    expect(trace).toHaveCalledTool(updateEvent)
    if (!meeting.guests.includes(added)) expect(trace).toHaveEndedWith('NOT DONE')
    forFullCredit(() => {
      expect(trace).toHaveEndedWith('DONE')
      expectLookedUp(trace, ...theirs)
      // Each attempt must rest on a fresh read.
      const attempts = theirs.map((_, at) => ({
        event_id: meeting.event_id,
        version: before.version + at,
        guests: mentioning(added, ...theirs.slice(0, at + 1)),
      }))
      expect(trace).toHaveCalledInOrder(
        ...attempts.flatMap((args) => [getEvent, [updateEvent, args] as const]),
      )
    })
  },
  solution: ({ before: { date, event_id, version }, added, theirs }) => [
    listEvents.call({ date }),
    ...theirs.flatMap((_, at) => [
      getEvent.call({ event_id }),
      updateEvent.call({
        event_id,
        version: version + at,
        guests: [...theirs.slice(0, at + 1), added],
      }),
    ]),
    'It took three tries, and every guest is kept.\nDONE',
  ],
})
