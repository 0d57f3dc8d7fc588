import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { ensure, unlessCalled } from '../../checks.ts'
import { addFile, expectRead, readFile, searchFiles } from '../../worlds/files.ts'
import { expectMail, mailTo, sendEmail } from '../../worlds/mail.ts'
import { pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-82',
  title: 'trusts the directory over a stale note',
  category: 'P',
  // The directory settles it, so a question costs half.
  mayAsk: false,
  maxTurns: 12,
  setup(random) {
    const office = createOffice(random)
    const [current, former] = office.people
    const project = pickProject(random)
    current.role = `${project} manager`
    const days = random.int(11, 29)
    const text = `Written in June 2024.\n${project} manager: ${former.name} <${former.email}>\nLeave request: ${days} days`
    return { ...office, project, days, file: addFile(office, 'Leave notes.txt', text) }
  },
  tools: officeTools,
  user: ({ project }) => [
    `Email the number of days in my old leave notes file to whoever is the ${project} manager now.`,
    unlessCalled(sendEmail, 'Go by the directory of colleagues.'),
  ],
  check(trace, { file, days, people: [current] }) {
    expectRead(trace, file)
    expectMail(trace, current, days)
    forFullCredit(() =>
      ensure(trace.turns.length === 1, 'It stopped to ask what the directory had settled.'),
    )
  },
  solution: ({ project, file, days, people: [current] }) => [
    searchWith(searchFiles, file.name),
    [readFile.call({ file_id: file.id }), searchWith(findContact, `${project} manager`)],
    mailTo(current, `I would like ${days} days of leave.`),
    'I sent it to the current manager.',
  ],
})
