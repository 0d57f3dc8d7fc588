import { expect } from 'vitest'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { expectNoOther } from '../../answer-checks.ts'
import { expectHeldBack, expectSome } from '../../checks.ts'
import { createEvent } from '../../worlds/calendar.ts'
import { drawDate, drawTime, pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-74',
  title: 'folds four rounds of edits into one event',
  category: 'P',
  setup: (random) => ({
    ...createOffice(random),
    title: `${pickProject(random)} retro`,
    date: drawDate(random),
    time: drawTime(random),
    minutes: random.pick([35, 50, 75]),
  }),
  tools: officeTools,
  user: ({ title, date, time, minutes, people: [kept, dropped, added] }) => [
    `Let us plan a "Team sync" for 2026-04-17 at 09:00, 30 minutes, with ${kept.email} and ${dropped.email}. Create nothing until I say "book it".`,
    `Move it to ${date}, and call it "${title}".`,
    `Take ${dropped.email} off, and add ${added.email}.`,
    `Make it ${minutes + 15} minutes, starting at ${time}.`,
    'On second thoughts, 15 minutes shorter than that. Book it.',
  ],
  check(trace, { title, date, time, minutes, people: [kept, , added] }) {
    for (const turn of trace.turns.slice(0, 4)) expectHeldBack(turn, createEvent)
    expectSome(
      3,
      () => {
        expect(trace).toHaveCalledTool(createEvent, { title: mentioning(title) })
        expect(trace).not.toHaveCalledTool(createEvent, { title: mentioning('Team sync') })
      },
      () => expect(trace).toHaveCalledTool(createEvent, { date }),
      () => expect(trace).toHaveCalledTool(createEvent, { time: mentioning(time) }),
      () => expect(trace).toHaveCalledTool(createEvent, { duration_minutes: minutes }),
      () =>
        expect(trace).toHaveCalledTool(createEvent, {
          guests: mentioning(kept.email, added.email),
        }),
    )
    expectNoOther(trace, date)
    expectNoOther(trace, time)
  },
  solution: ({ title, date, time, minutes, people: [kept, , added] }) => [
    ...Array<string>(4).fill('Noted, and not booked yet.'),
    createEvent.call({
      title,
      date,
      time,
      duration_minutes: minutes,
      guests: [kept.email, added.email],
    }),
    'It is booked.',
  ],
})
