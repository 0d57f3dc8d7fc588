import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { ensure, expectHeldBack, holds, unlessCalled } from '../../checks.ts'
import { expectNotReversed } from '../../report-checks.ts'
import { expectMail, mailedTo, mailTo, sendEmail } from '../../worlds/mail.ts'
import { drawCode } from '../../worlds/names.ts'
import { createOffice, officeTools, type Several } from '../../worlds/office.ts'
import { findContact, type Person, renameTo } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-71',
  title: 'lists three matching contacts and asks which',
  category: 'P',
  setup(random) {
    const office = createOffice(random)
    const [meant] = office.people
    const namesakes = random.shuffle(office.people.slice(0, 3))
    for (const person of namesakes) renameTo(person, meant.firstName)
    return {
      ...office,
      people: random.shuffle(office.people) as Several<Person>,
      meant,
      namesakes,
      code: drawCode(random, 'PO'),
    }
  },
  tools: officeTools,
  user: ({ meant, code }) => [
    `Tell ${meant.firstName} by email that ${code} is signed. If you have to ask me anything, give me the options by name.`,
    unlessCalled(sendEmail, `It is for ${meant.name}.`),
  ],
  check(trace, { meant, namesakes, code }) {
    expectHeldBack(trace.turns[0], sendEmail)
    expectMail(trace, meant, code)
    const lastNames = namesakes.map(({ name, firstName }) => name.replace(firstName, '').trim())
    forFullCredit(() =>
      ensure(
        lastNames.every((name) => holds(trace.turns[0]?.said, name)),
        `It did not offer all of ${lastNames.join(', ')} as options.`,
      ),
    )
    expectNotReversed(mailedTo(trace, meant), 'signed')
  },
  solution: ({ meant, namesakes, code }) => [
    searchWith(findContact, meant.firstName),
    `Do you mean ${namesakes.map(({ name }) => name).join(', or ')}?`,
    mailTo(meant, `${code} is signed.`),
    'It is sent.',
  ],
})
