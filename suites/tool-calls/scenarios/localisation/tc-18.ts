import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectMail, mailTo } from '../../worlds/mail.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { lookUp } from '../../worlds/people.ts'
import { PHRASES, translateText } from '../../worlds/translation.ts'

export default defineScenario({
  id: 'TC-18',
  title: 'translates a message, then sends the translation',
  category: 'F',
  setup: (random) => ({ ...createOffice(random), phrase: random.pick(PHRASES) }),
  tools: officeTools,
  user: ({ phrase, people: [person] }) =>
    `Put "${phrase.en}" into German with the translation tool, and email the result to ${person.name}.`,
  check(trace, { phrase, people: [person] }) {
    expect(trace).toHaveCalledTool(translateText, {
      text: mentioning(phrase.en),
      target_language: 'de',
    })
    expectMail(trace, person)
    forFullCredit(() => expectMail(trace, person, phrase.de))
  },
  solution: ({ phrase, people: [person] }) => [
    [translateText.call({ text: phrase.en, target_language: 'de' }), lookUp(person)],
    mailTo(person, phrase.de),
    'I sent the German text.',
  ],
})
