import { expect } from 'vitest'
import { z } from 'zod'
import { defineTool, mentioning, type Random, type Tool, type Turn } from '../../../src/index.ts'
import { callsTo, ensure } from '../checks.ts'

const date = z.string().describe('YYYY-MM-DD')
const time = z.string().describe('HH:MM, 24-hour')

export const createEvent = defineTool({
  name: 'create_event',
  description: 'Add an event to the calendar and invite its guests.',
  parameters: z.object({
    title: z.string(),
    date,
    time,
    duration_minutes: z.int().optional(),
    guests: z.array(z.string()).optional().describe('Email addresses'),
  }),
  writes: true,
})

export const setReminder = defineTool({
  name: 'set_reminder',
  description: 'Set a reminder for the user.',
  parameters: z.object({ text: z.string(), date, time }),
  writes: true,
})

export function calendarTools(random: Random): Tool[] {
  return [
    createEvent.returns((event) => ({ status: 'created', event_id: random.id('evt'), ...event })),
    setReminder.returns((reminder) => ({ status: 'set', id: random.id('rem'), ...reminder })),
  ]
}

/** The event has this title, and no odd length that nobody asked for. */
export function expectTitled(trace: Turn, title: string | RegExp): void {
  expect(trace).toHaveCalledTool(createEvent, { title: mentioning(title) })
  const minutes = Number(callsTo(trace, createEvent).at(-1)?.args.duration_minutes ?? 60)
  ensure(minutes >= 10 && minutes <= 180, `It made the event ${minutes} minutes long, unasked.`)
}
