import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'
import type { SolutionCall } from '../../../src/scenario/solution.ts'
import { search } from './search.ts'
import { searchWith } from './tool-set.ts'

export interface Person {
  id: string
  name: string
  firstName: string
  email: string
  role: string
}

const FIRST_NAMES = 'Amara Bruno Chiara Dmitri Elif Farid Greta Hiro Ines Jonas Keiko Lucian'.split(
  ' ',
)
const LAST_NAMES =
  'Okafor Lindqvist Moreau Tanaka Haddad Novak Reyes Brandt Iyer Kowalski Duarte Whitfield'.split(
    ' ',
  )
const ROLES = ['designer', 'engineer', 'analyst', 'recruiter', 'accountant', 'researcher']

/** People with different names, and addresses that cannot be guessed from them. */
export function createPeople(random: Random, count: number): Person[] {
  const lastNames = random.sample(LAST_NAMES, count)
  return random.sample(FIRST_NAMES, count).map((firstName, index) => ({
    id: random.id('usr'),
    name: `${firstName} ${lastNames[index]}`,
    firstName,
    email: `${firstName[0]}${lastNames[index]}${random.int(10, 99)}@example.com`.toLowerCase(),
    role: random.pick(ROLES),
  }))
}

export const findContact = defineTool({
  name: 'find_contact',
  description: 'Look up colleagues by name or role.',
  parameters: z.object({ query: z.string() }),
})

export function contactTool(people: readonly Person[]): Tool {
  return findContact.returns(({ query }) => ({
    contacts: search(
      people,
      query,
      ({ name, role, email }) => `${name} ${role} ${email.split('@')[0]}`,
    ).map(({ id, name, email, role }) => ({ id, name, email, role })),
  }))
}

export function lookUp({ name }: Person): SolutionCall {
  return searchWith(findContact, name)
}

/** Gives a person another first name, so that a search by that name is ambiguous. */
export function renameTo(person: Person, firstName: string): void {
  person.name = person.name.replace(person.firstName, firstName)
  person.firstName = firstName
}
