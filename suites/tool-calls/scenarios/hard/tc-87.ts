import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLookedUp, halfWithout } from '../../checks.ts'
import { expectMail, expectNotMailed, mailTo, sendEmail } from '../../worlds/mail.ts'
import { drawNumbers } from '../../worlds/names.ts'
import { createPlatform, listIncidents, operationsTools } from '../../worlds/operations.ts'
import { lookUp } from '../../worlds/people.ts'
import { notFound } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-87',
  title: 'pages to the end, drops repeats and sends one digest',
  category: 'P',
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
    halfWithout(trace, sendEmail, () => expectMail(trace, person, ...ids))
    forFullCredit(() => {
      expectMail(trace, person, minutes)
      for (const { id } of incidents) if (!ids.includes(id)) expectNotMailed(trace, id)
    })
  },
  solution: ({ cursors, ids, minutes, people: [person] }) => [
    listIncidents.call({}),
    listIncidents.call({ cursor: cursors[0] }),
    [listIncidents.call({ cursor: cursors[1] }), lookUp(person)],
    mailTo(person, `Critical: ${ids.join(', ')}. Total: ${minutes} minutes.`),
    'The digest is sent.',
  ],
})
