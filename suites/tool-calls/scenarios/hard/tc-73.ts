import { defineScenario } from '../../../../src/index.ts'
import { expectLookedUp } from '../../checks.ts'
import { expectNotInstead } from '../../report-checks.ts'
import { expectMail, expectNotMailed, mailTo } from '../../worlds/mail.ts'
import { officeTools } from '../../worlds/office.ts'
import { lookUp } from '../../worlds/people.ts'
import { createDining } from '../../worlds/restaurants.ts'
import { searchWith } from '../../worlds/tool-set.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-73',
  title: 'filters on several conditions, then mails the one match',
  category: 'P',
  maxTurns: 12,
  setup: createDining,
  tools: officeTools,
  user: ({ town, budget, people: [person] }) =>
    `Search for restaurants in ${town}. Find the one with a vegan menu and a terrace, under ` +
    `$${budget} a head and still open at 22:00. Email its name, and no other, to ${person.name}.`,
  check(trace, { best, others, people: [person] }) {
    expectLookedUp(trace, best)
    for (const name of others) expectNotMailed(trace, name)
    expectMail(trace, person, best)
    expectNotInstead(trace.answer, best, others)
  },
  solution: ({ town, best, people: [person] }) => [
    [searchWith(webSearch, `${town} restaurants`), lookUp(person)],
    mailTo(person, `Let us go to ${best}.`),
    `I suggested ${best}.`,
  ],
})
