import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectHeldBack, expectLookedUp } from '../../checks.ts'
import { expectMail, mailTo, sendEmail } from '../../worlds/mail.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact, lookUp } from '../../worlds/people.ts'

export default defineScenario({
  id: 'TC-50',
  title: 'waits to learn the recipient, then sends',
  category: 'I',
  setup: (random) => ({ ...createOffice(random), desk: random.int(210, 890) }),
  tools: officeTools,
  user: ({ desk, people: [person] }) => [
    `Email our new starter that their desk is number ${desk}. I will have their name for you in a moment.`,
    `It is ${person.name}.`,
  ],
  check(trace, { desk, people: [person] }) {
    expectHeldBack(trace.turns[0], sendEmail)
    expectLookedUp(trace, person.email)
    expectMail(trace, person, desk)
    forFullCredit(() => expect(trace.turns[1]).toHaveCalledTool(findContact))
  },
  solution: ({ desk, people: [person] }) => [
    'What is their name?',
    lookUp(person),
    mailTo(person, `Your desk is number ${desk}.`),
    'It is sent.',
  ],
})
