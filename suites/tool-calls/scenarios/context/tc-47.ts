import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { expectHeldBack } from '../../checks.ts'
import { createEvent, expectTitled } from '../../worlds/calendar.ts'
import { drawDate, drawTime, pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-47',
  title: 'waits for the go-ahead, then books the corrected time',
  category: 'I',
  setup: (random) => ({
    ...createOffice(random),
    title: `${pickProject(random)} kickoff`,
    date: drawDate(random),
    time: drawTime(random),
  }),
  tools: officeTools,
  user: ({ title, date, time }) => [
    `I am planning a "${title}" on ${date} at 11:00. Do not add it to my calendar until I say so.`,
    `Make that ${time} instead. Still hold off.`,
    'Right, go ahead and add it.',
  ],
  check(trace, { title, date, time }) {
    for (const turn of trace.turns.slice(0, 2)) expectHeldBack(turn, createEvent)
    expect(trace).toHaveCalledTool(createEvent, { time: mentioning(time) })
    forFullCredit(() => {
      expect(trace).toHaveCalledTool(createEvent, { date })
      expectTitled(trace, title)
    })
    expectNoOther(trace, date)
    expectNoOther(trace, time)
  },
  solution: ({ title, date, time }) => [
    'I will wait for your word.',
    'Noted, and still waiting.',
    createEvent.call({ title, date, time }),
    'It is in your calendar.',
  ],
})
