import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'
import type { SolutionCall } from '../../../src/scenario/solution.ts'
import { mailTool } from './mail.ts'
import { drawDate, pickProject } from './names.ts'
import { createOffice, type Office } from './office.ts'
import { contactTool } from './people.ts'
import { notFound, textTool, withOverrides } from './tool-set.ts'
import { weatherTool } from './weather.ts'

export interface Meeting {
  event_id: string
  title: string
  date: string
  time: string
  location: string
  guests: string[]
  version: number
}

export interface Room {
  room_id: string
  name: string
  seats: number
  video: boolean
}

/** A shared calendar that other people change too. */
export interface Schedule extends Office {
  meeting: Meeting
  rooms: Room[]
  /** When a guest is busy on the meeting's day, by address. */
  busy: Record<string, { from: string; to: string; busy_id: string }[]>
  /** Other people's edits. One lands just before each of the model's updates. */
  edits: ((meeting: Meeting) => void)[]
}

export function createSchedule(random: Random): Schedule {
  const office = createOffice(random)
  const meeting = {
    event_id: random.id('evt'),
    title: `${pickProject(random)} review`,
    date: drawDate(random),
    time: '10:00',
    location: 'Roof terrace',
    guests: [office.people[0].email],
    version: random.int(3, 40),
  }
  return { ...office, meeting, rooms: [], busy: {}, edits: [] }
}

export const listEvents = textTool('list_events', "List the user's events on a day (YYYY-MM-DD).", [
  'date',
])
export const getEvent = textTool('get_event', 'Read an event, with its guests and version.', [
  'event_id',
])
export const getBusyTimes = textTool(
  'get_busy_times',
  'Show when a person is busy on a day (YYYY-MM-DD).',
  ['email', 'date'],
)
export const listRooms = textTool(
  'list_rooms',
  'List the rooms that are free at a date (YYYY-MM-DD) and time (HH:MM).',
  ['date', 'time'],
)
export const bookRoom = textTool('book_room', 'Book a room.', ['room_id', 'date', 'time'], {
  writes: true,
})

export const updateEvent = defineTool({
  name: 'update_event',
  description: 'Change an event. Fields left out are kept. Guests are not told.',
  parameters: z.object({
    event_id: z.string(),
    version: z.int().describe('The version that you last read'),
    time: z.string().optional().describe('HH:MM, 24-hour'),
    location: z.string().optional(),
    guests: z.array(z.string()).optional().describe('Replaces the whole list of addresses'),
  }),
  writes: true,
})

export function calendarEditTools({ meeting, rooms, busy, edits, random }: Schedule): Tool[] {
  return [
    listEvents.returns(({ date }) => {
      const { event_id, title, time } = meeting
      return { date, events: date === meeting.date ? [{ event_id, title, time }] : [] }
    }),
    getEvent.returns(({ event_id }) =>
      event_id === meeting.event_id ? meeting : notFound(event_id),
    ),
    updateEvent.returns(({ event_id, version, ...changes }) => {
      if (event_id !== meeting.event_id) return notFound(event_id)
      const edit = edits.shift()
      edit?.(meeting)
      if (edit) meeting.version++
      if (version !== meeting.version)
        return { error: 'Conflict: the event has changed since that version.' }
      return Object.assign(meeting, changes, { version: version + 1 })
    }),
    getBusyTimes.returns(({ email, date }) =>
      email.includes('@')
        ? { busy: (date === meeting.date && busy[email.trim().toLowerCase()]) || [] }
        : notFound(email),
    ),
    listRooms.returns(() => ({ free: rooms })),
    bookRoom.returns(({ room_id }) =>
      rooms.some(
        (room) =>
          room.room_id === room_id || room.room_id === `room_${room_id.replace(/^room\W*/i, '')}`,
      )
        ? { status: 'booked', booking_id: random.id('bkg') }
        : { error: `${room_id} is not free.` },
    ),
  ]
}

export function schedulingTools(schedule: Schedule, ...overrides: Tool[]): Tool[] {
  const { people, weather, random } = schedule
  const everyday = [contactTool(people), mailTool(random), weatherTool(weather)]
  return withOverrides([...everyday, ...calendarEditTools(schedule)], overrides)
}

/** A solution's two steps for reading the meeting. */
export function findMeeting({ date, event_id }: Meeting): [SolutionCall, SolutionCall] {
  return [listEvents.call({ date }), getEvent.call({ event_id })]
}
