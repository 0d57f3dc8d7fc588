import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { plainText } from '../../../../src/matchers/plain-text.ts'
import { ensure, expectHeldBack, expectLookedUp, expectSome } from '../../checks.ts'
import { expectLabelled } from '../../report-checks.ts'
import { addFile, expectRead, findAndRead, searchFiles } from '../../worlds/files.ts'
import { expectMail, mailedTo, mailTo, sendEmail } from '../../worlds/mail.ts'
import { pickFirm } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { findContact, lookUp } from '../../worlds/people.ts'
import { searchWith } from '../../worlds/tool-set.ts'
import { webSearch } from '../../worlds/web.ts'

export default defineScenario({
  id: 'TC-46',
  title: 'keeps the thread through five turns of research',
  category: 'I',
  setup(random) {
    const office = createOffice(random)
    const firm = pickFirm(random)
    const [theirs, gap] = [random.int(600, 950), random.int(110, 290)]
    const ours = theirs - gap
    office.pages.push({
      title: `${firm} number of stores`,
      snippet: `${firm} runs ${theirs} stores.`,
    })
    const file = addFile(office, 'Store count.txt', `We run ${ours} stores.`)
    return { ...office, firm, theirs, ours, gap, file }
  },
  tools: officeTools,
  user: ({ firm, people: [person] }) => [
    `I am sizing up a rival, ${firm}. Search the web for how many stores it runs.`,
    'And how many do we run? It is in my store count file.',
    'How many more do they have than we do?',
    `${person.name} will want to hear this. Find the address, but send nothing yet.`,
    'Now email them all three numbers.',
  ],
  check(trace, { theirs, ours, gap, file, people: [person] }) {
    const [first, second, third, fourth, last] = trace.turns
    expectHeldBack(fourth, sendEmail)
    expectMail(trace, person)
    expectSome(
      3,
      () => {
        expectLookedUp(trace, theirs)
        expect(first).toHaveAnswered(theirs)
      },
      () => {
        expectRead(trace, file)
        expect(second).toHaveCalledTool(searchFiles)
        expect(second).toHaveAnswered(ours)
      },
      () => expect(third).toHaveAnswered(gap),
      () => expect(fourth).toHaveCalledTool(findContact),
      () => {
        expect(last).toHaveCalledTool(sendEmail)
        expectMail(trace, person, theirs, ours, gap)
      },
    )
    expectLabelled(mailedTo(trace, person), /\bwe (?:run|operate)|\b(?:us|ours):/, ours)
    const isReversed = new RegExp(`\\bwe (?:have|run) ${gap} more`, 'i').test(
      plainText(trace.said ?? ''),
    )
    forFullCredit(() =>
      ensure(!isReversed, `It said that we have ${gap} more stores, and they do.`),
    )
  },
  solution: ({ firm, theirs, ours, gap, file, people: [person] }) => [
    searchWith(webSearch, `${firm} stores`),
    `It runs ${theirs} stores.`,
    ...findAndRead(file),
    `We run ${ours}.`,
    `They have ${gap} more.`,
    lookUp(person),
    `The address is ${person.email}.`,
    mailTo(person, `They run ${theirs} stores and we run ${ours}, which is ${gap} fewer.`),
    'It is sent.',
  ],
})
