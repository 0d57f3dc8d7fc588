import { expect } from 'vitest'
import { z } from 'zod'
import { defineTool, mentioning, type Random, type Tool, type Turn } from '../../../src/index.ts'
import { callsTo, expectLookedUp, holds, textIn } from '../checks.ts'
import type { Person } from './people.ts'
import type { Call } from './tool-set.ts'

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

export function mailTools(random: Random): Tool[] {
  return [
    sendEmail.returns(({ to }) =>
      to.includes('@')
        ? { status: 'sent', message_id: random.id('msg'), queued_at: '2026-04-15T09:30:02Z' }
        : { error: `"${to}" is not an email address.` },
    ),
  ]
}

/** A solution's mail. */
export function mailTo({ email }: Person, body: string, ...cc: Person[]): Call {
  const copies = cc.length > 0 ? { cc: cc.map((person) => person.email) } : {}
  return sendEmail.call({ to: email, subject: 'Update', body, ...copies }, { free: ['subject'] })
}

/** A mail went to this person's looked-up address, with these facts in its subject or body. */
export function expectMail(trace: Turn, { email }: Person, ...facts: (string | number)[]): void {
  expect(trace).toHaveCalledTool(sendEmail, { to: mentioning(email) })
  const texts = callsTo(trace, sendEmail)
    .filter(({ args }) => holds(args.to, email))
    .map(({ args }) => `${args.subject}\n${args.body}`)
  const absent = facts.filter((fact) => !holds(texts, fact))
  if (absent.length > 0) {
    expect.fail(
      `expected the mail to state ${absent.join(' and ')}. It was ${JSON.stringify(texts[0])}.`,
    )
  }
  expectLookedUp(trace, email)
}

/** No mail held this text, whether as a recipient or in its words. */
export function expectNotMailed(trace: Turn, text: string | number): void {
  const mail = callsTo(trace, sendEmail).find(({ args }) => holds(textIn(args), text))
  if (mail) expect.fail(`a mail held ${text}: ${JSON.stringify(mail.args)}`)
}
