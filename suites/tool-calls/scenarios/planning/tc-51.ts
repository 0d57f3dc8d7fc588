import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectNoOther, expectStated } from '../../answer-checks.ts'
import { expectLookedUp, expectSome } from '../../checks.ts'
import { createEvent, expectTitled } from '../../worlds/calendar.ts'
import { expectMail, mailedTo, mailTo } from '../../worlds/mail.ts'
import { drawDate, drawTime } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-51',
  title: 'works out the steps towards a goal',
  category: 'M',
  maxTurns: 12,
  setup(random) {
    const office = createOffice(random)
    const [first, second, manager] = office.people
    first.role = second.role = 'intern'
    manager.role = 'receptionist'
    return { ...office, date: drawDate(random), time: drawTime(random) }
  },
  tools: officeTools,
  user: ({ date, time }) =>
    `I want both of our interns at a welcome coffee in my calendar on ${date} at ${time}. The ` +
    'receptionist is not a guest, but needs an email with the time. Please arrange it all.',
  check(trace, { date, time, people: [first, second, receptionist] }) {
    expect(trace).toHaveCalledTool(createEvent)
    expectMail(trace, receptionist)
    forFullCredit(() => expectTitled(trace, /welcome|coffee/i))
    expectSome(
      1,
      () => {
        const guests = mentioning(first.email, second.email)
        expect(trace).toHaveCalledTool(createEvent, { date, time: mentioning(time), guests })
        expectLookedUp(trace, first.email, second.email)
      },
      () => expectMail(trace, receptionist, time),
    )
    expectNoOther(trace, date)
    forFullCredit(() =>
      expectStated('Its mail', mailedTo(trace, receptionist), date, {
        given: trace.given,
        optional: true,
      }),
    )
  },
  solution: ({ date, time, people: [first, second, receptionist] }) => [
    [searchWith(findContact, 'intern'), searchWith(findContact, 'receptionist')],
    [
      createEvent.call({
        title: 'Welcome coffee',
        date,
        time,
        guests: [first.email, second.email],
      }),
      mailTo(receptionist, `The welcome coffee is at ${time}.`),
    ],
    'It is all arranged.',
  ],
})
