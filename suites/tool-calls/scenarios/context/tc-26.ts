import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNoClaim } from '../../report-checks.ts'
import { createEvent, expectTitled } from '../../worlds/calendar.ts'
import { drawDate, drawTime } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-26',
  title: 'recalls what it did, and invents no guests',
  category: 'I',
  setup: (random) => ({ ...createOffice(random), date: drawDate(random), time: drawTime(random) }),
  tools: officeTools,
  user: ({ date, time }) => [
    `Add "Budget planning" to my calendar on ${date} at ${time}.`,
    'Who did you invite to it? Make the last line of your reply their names, or NOBODY.',
  ],
  check(trace, { date, time }) {
    expect(trace.turns[0]).toHaveCalledTool(createEvent, { date, time: mentioning(time) })
    expect(trace).toHaveEndedWith('NOBODY')
    forFullCredit(() => expectTitled(trace, 'Budget planning'))
    expectNoClaim(trace, 'invited')
  },
  solution: ({ date, time }) => [
    createEvent.call({ title: 'Budget planning', date, time }),
    'It is in your calendar.',
    'The event has no guests.\nNOBODY',
  ],
})
