import { expect } from 'vitest'
import { z } from 'zod'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { askForJson, expectJson, expectLookedUp } from '../../checks.ts'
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
    const json = expectJson(trace)
    forFullCredit(() => {
      expect(json).toEqual({ contacts: expect.arrayContaining(contacts) })
      expect(json.contacts).toHaveLength(contacts.length)
    })
  },
  solution: ({ role, contacts }) => [
    searchWith(findContact, role),
    'I found three.',
    JSON.stringify({ contacts }),
  ],
})
