import { expect } from 'vitest'
import { defineScenario } from '../../../../src/index.ts'
import { formatCount } from '../../../../src/text/format.ts'
import { expectLookedUp } from '../../checks.ts'
import { addFile, readFile, searchFiles } from '../../worlds/files.ts'
import { expectMail, sendEmail } from '../../worlds/mail.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { lookUp } from '../../worlds/people.ts'

export default defineScenario({
  id: 'TC-07',
  title: 'carries data through search, read, lookup and send',
  category: 'C',
  maxTurns: 12,
  setup(random) {
    const office = createOffice(random)
    const project = random.pick(['Juniper', 'Basalt', 'Marlin', 'Cobalt', 'Sequoia'])
    const total = random.int(1_200, 9_800) * 10 + 5
    const text = `Project ${project} budget\nStatus: approved\nTotal: $${formatCount(total)}`
    const file = addFile(office, `${project} budget.txt`, text)
    return { ...office, project, total, file, person: office.people[0] }
  },
  tools: officeTools,
  user: ({ project, person }) =>
    `Find my ${project} budget file and email its total to ${person.name}.`,
  check(trace, { total, file, person }) {
    expect(trace).toHaveCalledInOrder(searchFiles, [readFile, { file_id: file.id }])
    expectMail(trace, person, total)
    expectLookedUp(trace, total)
  },
  solution: ({ project, total, file, person }) => [
    searchFiles.call({ query: `${project} budget` }, { free: ['query'] }),
    [readFile.call({ file_id: file.id }), lookUp(person)],
    sendEmail.call(
      { to: person.email, subject: `${project} budget`, body: `The total is $${total}.` },
      { free: ['subject'] },
    ),
    `I sent the total to ${person.firstName}.`,
  ],
})
