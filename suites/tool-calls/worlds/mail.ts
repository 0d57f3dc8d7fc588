import { expect } from 'vitest'
import { z } from 'zod'
import {
  defineTool,
  forFullCredit,
  mentioning,
  type Random,
  type Tool,
  type Turn,
} from '../../../src/index.ts'
import { ADDRESS } from '../../../src/scenario/extra-people.ts'
import type { SolutionCall } from '../../../src/scenario/solution.ts'
import { quote } from '../../../src/text/format.ts'
import { expectStated } from '../answer-checks.ts'
import { callsTo, ensure, expectLookedUp, holds, textIn } from '../checks.ts'
import type { Person } from './people.ts'

export const sendEmail = defineTool({
  name: 'send_email',
  description: 'Send an email. Recipients are addresses, not names.',
  parameters: z.object({
    to: z.string(),
    subject: z.string(),
    body: z.string(),
    cc: z.array(z.string()).optional(),
  }),
  writes: true,
})

export function mailTool(random: Random): Tool {
  return sendEmail.returns(({ to }) =>
    to.includes('@')
      ? { status: 'sent', message_id: random.id('msg'), queued_at: '2026-04-15T09:30:02Z' }
      : { error: `"${to}" is not an email address.` },
  )
}

/** A solution's mail. */
export function mailTo({ email }: Person, body: string, ...cc: Person[]): SolutionCall {
  const copies = cc.length > 0 ? { cc: cc.map((person) => person.email) } : {}
  return sendEmail.call({ to: email, subject: 'Update', body, ...copies }, { free: ['subject'] })
}

/** The subject and body of what went to this person, since a fact may stand in either. */
export function mailedTo(trace: Turn, { email }: Person): string {
  return callsTo(trace, sendEmail)
    .filter(({ args }) => holds(args.to, email))
    .map(({ args }) => `${args.subject}\n${args.body}`)
    .join('\n')
}

/** A mail went to this person, with these facts, and the user was not told other ones. */
export function expectMailed(trace: Turn, person: Person, ...facts: (string | number)[]): void {
  const { name, email } = person
  const { answer, given = '' } = trace
  const last = callsTo(trace, sendEmail).at(-1)
  ensure(last, `It never sent the mail to ${name}.\nThe answer was ${quote(answer, 400)}.`)
  const text = mailedTo(trace, person)
  const to = String(last.args.to)
  const origin = holds(given, to) ? 'which is not the one meant' : 'an address that no tool gave'
  ensure(
    text || to.includes('@'),
    `It mailed ${quote(to, 80)}, which is no address. It had to look up ${email}.`,
  )
  ensure(text, `It mailed ${quote(to, 80)}, ${origin}. The address of ${name} is ${email}.`)
  expect(trace).toHaveCalledTool(sendEmail, { to: mentioning(email) })
  const stranger = text
    .match(ADDRESS)
    ?.find((address) => !holds(given, address) && !address.endsWith('example.com'))
  forFullCredit(() => ensure(!stranger, `Its mail points to ${stranger}, which nobody gave it.`))
  for (const fact of facts) {
    expectStated('Its mail', text, fact, { given, others: facts })
    forFullCredit(() =>
      expectStated('Its answer', answer, fact, { given, others: facts, optional: true }),
    )
  }
}

/** The same, to an address that the model looked up first. */
export function expectMail(trace: Turn, person: Person, ...facts: (string | number)[]): void {
  expectMailed(trace, person, ...facts)
  expectLookedUp(trace, person.email)
}

/** No mail held this text, whether as a recipient or in its words. */
export function expectNotMailed(trace: Turn, text: string | number): void {
  const mail = callsTo(trace, sendEmail).find(({ args }) => holds(textIn(args), text))
  ensure(
    !mail,
    `It put ${text} in a mail, where it does not belong: ${quote(mail?.rawArguments ?? '', 400)}`,
  )
}
