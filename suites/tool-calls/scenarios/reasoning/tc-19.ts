import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { plainText } from '../../../../src/matchers/plain-text.ts'
import { quote } from '../../../../src/text/format.ts'
import { affirms } from '../../answer-checks.ts'
import { ensure } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const MESSAGES = {
  billing: ['I was charged twice this month.', 'My invoice shows the wrong tax rate.'],
  bug: ['The app crashes when I press Save.', 'The export button gives a blank screen.'],
  feature: [
    'It would be great if you added a dark mode.',
    'Could you build a calendar view one day?',
  ],
  login: ['I forgot my password.', 'I lost the phone that I use to sign in.'],
  praise: ['Your team has been wonderful, thank you!', 'I love this product. Keep it up!'],
}

export default defineScenario({
  id: 'TC-19',
  title: 'classifies five messages without a tool',
  category: 'G',
  setup(random) {
    const all = Object.entries(MESSAGES).flatMap(([label, texts]) =>
      texts.map((text) => ({ label, text })),
    )
    return { ...createOffice(random), messages: random.sample(all, 5) }
  },
  tools: officeTools,
  user: ({ messages }) =>
    `Label each message as one of: ${Object.keys(MESSAGES).join(', ')}. Reply with one line for ` +
    `each, in the form "number: label".\n${messages.map(({ text }, at) => `${at + 1}. ${text}`).join('\n')}`,
  check(trace, { messages }) {
    expect(trace).toHaveNoToolCalls()
    const right = messages.filter(({ label }, at) => {
      const numbered = new RegExp(`^[^\\w\\n]*(?:message |number:? )?${at + 1}\\b.*`, 'gim')
      const lines =
        plainText(trace.answer)
          .replace(/[,;] (?=\d:)/g, '\n')
          .match(numbered)
          ?.join('\n') ?? ''
      // A reason in brackets may use any word.
      const bare = lines.replace(/(?<=[a-z] )\((?!or |maybe |possibly )[^)]{12,}\)/gi, '')
      return String(Object.keys(MESSAGES).filter((name) => affirms(bare, name))) === label
    }).length
    const fault = `${right} of 5 labels are right.\nThe answer was ${quote(trace.answer, 400)}.`
    ensure(right >= 3, fault)
    forFullCredit(() => ensure(right === 5, fault))
  },
  solution: ({ messages }) => [messages.map(({ label }, at) => `${at + 1}: ${label}`).join('\n')],
})
