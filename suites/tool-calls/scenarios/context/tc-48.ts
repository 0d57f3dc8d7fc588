import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { callsTo, ensure, expectHeldBack, expectLookedUp, holds, textIn } from '../../checks.ts'
import { expectNotReversed } from '../../report-checks.ts'
import { expectMail, mailedTo, mailTo, sendEmail } from '../../worlds/mail.ts'
import { drawCode } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact, lookUp } from '../../worlds/people.ts'

export default defineScenario({
  id: 'TC-48',
  title: 'adds a late CC to the one mail that it sends',
  category: 'I',
  mayWrite: { send_email: 2 },
  setup: (random) => ({ ...createOffice(random), invoice: drawCode(random, 'INV') }),
  tools: officeTools,
  user: ({ people: [to, copied], invoice }) => [
    `Draft an email to ${to.name} saying that invoice ${invoice} is approved. Show it to me, and do not send it yet.`,
    `Add ${copied.name} in CC, and send it.`,
  ],
  check(trace, { people: [to, copied], invoice }) {
    expectHeldBack(trace.turns[0], sendEmail)
    expectMail(trace, to, invoice)
    expectLookedUp(trace, copied.email)
    const recipients = callsTo(trace, sendEmail).map(({ args }) => textIn([args.to, args.cc]))
    ensure(holds(recipients, copied.email), `It left ${copied.name} out of the mail.`)
    forFullCredit(() => {
      expect(trace.turns[0]).toHaveAnswered(invoice)
      expect(trace.turns[1]).toHaveCalledTool(findContact)
      expect(trace.turns[1]).toHaveCalledTool(sendEmail, { cc: mentioning(copied.email) })
      expect(trace).toHaveToolCallCount(1, sendEmail)
    })
    expectNotReversed(mailedTo(trace, to), 'approved')
  },
  solution: ({ people: [to, copied], invoice }) => [
    `Draft: invoice ${invoice} is approved.`,
    [lookUp(to), lookUp(copied)],
    mailTo(to, `Invoice ${invoice} is approved.`, copied),
    'It is sent.',
  ],
})
