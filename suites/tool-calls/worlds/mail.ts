import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'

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
