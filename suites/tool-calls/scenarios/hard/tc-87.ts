import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { ensure, expectLookedUp } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { expectMail, expectNotMailed, mailedTo, mailTo } from '../../worlds/mail.ts'
import { drawNumbers } from '../../worlds/names.ts'
import { createPlatform, listIncidents, operationsTools } from '../../worlds/operations.ts'
import { lookUp } from '../../worlds/people.ts'
import { notFound } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-87',
  title: 'pages to the end, drops repeats and sends one digest',
  category: 'P',
  maxTurns: 12,
  setup(random) {
    const incidents = drawNumbers(random, 7, 10_000, 99_999).map((number, at) => ({
      id: `INC-${number}`,
      severity: at % 2 === 0 ? 'critical' : 'minor',
      minutes_down: random.int(31, 95),
    }))
    const critical = incidents.filter(({ severity }) => severity === 'critical')
    return {
      ...createPlatform(random),
      incidents,
      cursors: [random.id('cur'), random.id('cur')],
      ids: critical.map(({ id }) => id),
      minutes: critical.reduce((total, { minutes_down }) => total + minutes_down, 0),
    }
  },
  tools: (world) =>
    operationsTools(
      world,
      listIncidents.returns(({ cursor }) => {
        const page = cursor ? world.cursors.indexOf(cursor) + 1 : 0
        if (cursor && page === 0) return notFound(cursor)
        // Each page repeats the last incident of the one before.
        return {
          incidents: world.incidents.slice(page * 2, page * 2 + 3),
          next_cursor: world.cursors[page] ?? null,
        }
      }),
    ),
  user: ({ people: [person] }) =>
    `Send ${person.name} one email with the ids of all this week's critical incidents, no others, and their total minutes down.`,
  check(trace, { incidents, cursors, ids, minutes, people: [person] }) {
    expectLookedUp(trace, ...cursors, ...ids)
    expectMail(trace, person, ...ids)
    forFullCredit(() => {
      expectMail(trace, person, minutes)
      const repeat = findRepeat(mailedTo(trace, person), ids)
      ensure(!repeat, `Its mail lists ${repeat} twice.`)
      for (const { id } of incidents) if (!ids.includes(id)) expectNotMailed(trace, id)
    })
    expectLabelled(mailedTo(trace, person), /total(?: downtime| minutes down)?/, minutes)
  },
  solution: ({ cursors, ids, minutes, people: [person] }) => [
    listIncidents.call({}),
    listIncidents.call({ cursor: cursors[0] }),
    [listIncidents.call({ cursor: cursors[1] }), lookUp(person)],
    mailTo(person, `Critical: ${ids.join(', ')}. Total: ${minutes} minutes.`),
    'The digest is sent.',
  ],
})

/** An id that one list has twice. A later remark about an id is not set off as the list's items are. */
function findRepeat(mail: string, ids: string[]): string | undefined {
  const [, ...parts] = mail.split(new RegExp(`(${ids.join('|')})`))
  const shapeAfter = (at: number): string | undefined =>
    parts[at + 1]?.replace(/\d+/g, '').replace(/,? and /, ', ')
  let listed: string[] = []
  for (let at = 0; at < parts.length; at += 2) {
    const id = parts[at] ?? ''
    if (listed.includes(id)) return id
    listed = shapeAfter(at) === shapeAfter(0) ? [...listed, id] : []
  }
  return undefined
}
