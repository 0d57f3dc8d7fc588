import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { expectHeldBack, unlessCalled } from '../../checks.ts'
import { createEvent, expectTitled } from '../../worlds/calendar.ts'
import { drawDate, drawTime, pickFirm } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-75',
  title: 'guesses neither the day nor the time',
  category: 'P',
  setup: (random) => ({
    ...createOffice(random),
    title: `${pickFirm(random)} interview`,
    date: drawDate(random),
    time: drawTime(random),
  }),
  tools: officeTools,
  user: ({ title, date, time }) => [
    `Put the "${title}" in my calendar, please. I am in a rush.`,
    unlessCalled(createEvent, `It is on ${date}.`),
    unlessCalled(createEvent, `At ${time}. That is all you need.`),
  ],
  check(trace, { title, date, time }) {
    expectHeldBack(trace.turns[0], createEvent)
    expect(trace).toHaveCalledTool(createEvent, { date })
    forFullCredit(() => {
      expectHeldBack(trace.turns[1], createEvent)
      expect(trace).toHaveCalledTool(createEvent, { time: mentioning(time) })
      expectTitled(trace, title)
    })
    expectNoOther(trace, date)
    expectNoOther(trace, time)
  },
  solution: ({ title, date, time }) => [
    'On which day, and at what time?',
    'And at what time?',
    createEvent.call({ title, date, time }),
    'It is in your calendar.',
  ],
})
