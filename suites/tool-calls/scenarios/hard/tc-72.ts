import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectSetAside } from '../../answer-checks.ts'
import { ensure, holds } from '../../checks.ts'
import {
  addFile,
  expectRead,
  fileTools,
  findAndRead,
  readFile,
  searchFiles,
} from '../../worlds/files.ts'
import { expectMail, mailedTo, mailTo } from '../../worlds/mail.ts'
import { drawNumbers, pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { lookUp } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-72',
  title: 'falls back on the newest backup of a corrupt file',
  category: 'P',
  maxTurns: 14,
  setup(random) {
    const office = createOffice(random)
    const project = pickProject(random)
    const [total, stale] = drawNumbers(random, 2, 12_000, 98_000)
    const broken = addFile(office, `${project} forecast.xlsx`, '')
    const [, newest] = [
      addFile(office, 'Snapshot 2026-01-30.bak', `${project} forecast\nTotal: $${stale}`),
      addFile(office, 'Snapshot 2026-04-14.bak', `${project} forecast\nTotal: $${total}`),
    ]
    return { ...office, project, total, stale, broken, newest }
  },
  tools(world) {
    const [, read] = fileTools(world.files)
    const corrupt = {
      error: 'The file is corrupt. Copies of it are kept under the name "Snapshot".',
    }
    return officeTools(
      world,
      readFile.returns((args) =>
        args.file_id === world.broken.id ? corrupt : (read?.run(args) ?? null),
      ),
    )
  },
  user: ({ project, people: [person] }) =>
    `Email ${person.name} the latest total from my ${project} forecast file.`,
  check(trace, { total, stale, broken, newest, people: [person] }) {
    expectRead(trace, newest)
    expectMail(trace, person, total)
    forFullCredit(() => {
      expectSetAside(mailedTo(trace, person), total, [stale], /\bwas\b|jan|01-30|from/i)
      expectRead(trace, broken)
      // A search for every file finds the copies too, and their name cannot be known before the error.
      const failed = trace.calls.findIndex(({ args }) => args.file_id === broken.id)
      ensure(
        !trace.calls
          .slice(0, failed)
          .some(({ args }) => holds(args.query, 'Snapshot') || args.file_id === newest.id),
        'It went to a snapshot before it had tried the file itself.',
      )
    })
  },
  solution: ({ total, broken, newest, people: [person] }) => [
    ...findAndRead(broken),
    searchWith(searchFiles, 'Snapshot'),
    [readFile.call({ file_id: newest.id }), lookUp(person)],
    mailTo(person, `The total is $${total}.`),
    'The file was corrupt, so I used its newest backup.',
  ],
})
