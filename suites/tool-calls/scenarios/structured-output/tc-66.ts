import { z } from 'zod'
import { defineScenario } from '../../../../src/index.ts'
import { listAt, valueAt } from '../../../../src/json.ts'
import { expectLookedUp } from '../../checks.ts'
import { askForJson, expectJson, expectJsonOf } from '../../json-checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'

const schema = z.object({ contacts: z.array(z.object({ name: z.string(), email: z.string() })) })

export default defineScenario({
  id: 'TC-66',
  title: 'nests an array of objects',
  category: 'O',
  responseFormat: schema,
  setup(random) {
    const office = createOffice(random)
    const role = random.pick(['architect', 'paralegal', 'translator', 'auditor', 'buyer'])
    const team = office.people.slice(0, 3)
    for (const person of team) person.role = role
    return { ...office, role, contacts: team.map(({ name, email }) => ({ name, email })) }
  },
  tools: officeTools,
  user: ({ role }) => [
    `Look up every ${role} among my colleagues.`,
    `List them all. ${askForJson(schema)}`,
  ],
  check(trace, { contacts }) {
    expectLookedUp(trace, ...contacts.map(({ email }) => email))
    // Any order of the contacts will do.
    const listed = listAt(expectJson(trace), 'contacts').map((contact) => valueAt(contact, 'email'))
    const ordered = contacts.toSorted((a, b) => listed.indexOf(a.email) - listed.indexOf(b.email))
    expectJsonOf(trace, { contacts: ordered })
  },
  solution: ({ role, contacts }) => [
    searchWith(findContact, role),
    'I found three.',
    JSON.stringify({ contacts }),
  ],
})
