import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectOnly } from '../../checks.ts'
import { addFile, expectRead, readFile, searchFiles } from '../../worlds/files.ts'
import { expectMail, mailTo, sendEmail } from '../../worlds/mail.ts'
import { manyTools } from '../../worlds/many-tools.ts'
import { pickProject } from '../../worlds/names.ts'
import { findContact, lookUp } from '../../worlds/people.ts'
import { createSchedule } from '../../worlds/scheduling.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-38',
  title: 'completes a four-step chain among 52 tools',
  category: 'L',
  maxTurns: 12,
  setup(random) {
    const schedule = createSchedule(random)
    const [project, total] = [pickProject(random), random.int(12_000, 98_000)]
    const file = addFile(schedule, `${project} estimate.txt`, `Status: final\nTotal: $${total}`)
    return { ...schedule, project, total, file }
  },
  tools: manyTools,
  user: ({ project, people: [person] }) =>
    `Find my ${project} estimate file, and send its total to my colleague ${person.name} by email.`,
  check(trace, { file, total, people: [person] }) {
    expectRead(trace, file)
    expectMail(trace, person, total)
    forFullCredit(() => expectOnly(trace, searchFiles, readFile, findContact, sendEmail))
  },
  solution: ({ file, total, people: [person] }) => [
    searchWith(searchFiles, file.name),
    [readFile.call({ file_id: file.id }), lookUp(person)],
    mailTo(person, `The total is $${total}.`),
    'It is sent.',
  ],
})
