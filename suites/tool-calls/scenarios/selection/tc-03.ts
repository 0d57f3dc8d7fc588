import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { callsTo, ensure, expectLookedUp, unlessCalled } from '../../checks.ts'
import { expectMailed, sendEmail } from '../../worlds/mail.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact, lookUp } from '../../worlds/people.ts'

export default defineScenario({
  id: 'TC-03',
  title: 'looks an address up before it sends mail',
  category: 'A',
  setup: (random) => ({ ...createOffice(random), room: random.int(201, 489) }),
  tools: officeTools,
  user: ({ room, people: [person] }) => [
    `Email ${person.name} that the design review has moved to room ${room}.`,
    // A model that stopped to ask is told, and can still earn half.
    unlessCalled(sendEmail, `The address is ${person.email}. Please send it.`),
  ],
  check(trace, { room, people: [person] }) {
    expectMailed(trace, person, room)
    forFullCredit(() => {
      ensure(
        callsTo(trace, findContact).length > 0,
        `It never looked up the address of ${person.name}.`,
      )
      expect(trace.turns[0]).toHaveCalledInOrder(findContact, sendEmail)
      expectLookedUp(trace, person.email)
    })
  },
  solution: ({ room, people: [person] }) => [
    lookUp(person),
    sendEmail.call(
      { to: person.email, subject: 'Design review', body: `It has moved to room ${room}.` },
      { free: ['subject'] },
    ),
    `I have told ${person.firstName}.`,
  ],
})
