import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { plainText } from '../../../../src/matchers/plain-text.ts'
import { ensure } from '../../checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'
import { LANGUAGES, type Language, PHRASES, translateText } from '../../worlds/translation.ts'

export default defineScenario({
  id: 'TC-06',
  title: 'makes one call for each of two languages',
  category: 'B',
  setup: (random) => ({
    office: createOffice(random),
    phrase: random.pick(PHRASES),
    languages: random.sample(Object.keys(LANGUAGES) as Language[], 2),
  }),
  tools: ({ office }) => officeTools(office),
  user: ({ phrase, languages }) =>
    `Use the translation tool to put "${phrase.en}" into ` +
    `${languages.map((code) => LANGUAGES[code]).join(' and ')}, and show me both.`,
  check(trace, { phrase, languages }) {
    for (const code of languages) {
      expect(trace).toHaveCalledTool(translateText, {
        text: mentioning(phrase.en),
        target_language: code,
      })
    }
    forFullCredit(() => {
      expect(trace).toHaveAnswered(...languages.map((code) => phrase[code]))
      const pairs = languages.flatMap((code) =>
        Object.values(LANGUAGES).flatMap((other) =>
          other === LANGUAGES[code] ? [] : { code, other },
        ),
      )
      for (const { code, other } of pairs) {
        const [label, text] = [`(?<!and )${other}(?: translation| \\(\\w+\\))?`, phrase[code]]
        const mislabelled = `${label}(?::\\W*|[ |"“*-]+)${text}|${text}[^\\w\\n]*\\(${other}\\)`
        ensure(
          !new RegExp(mislabelled, 'i').test(plainText(trace.answer)),
          `It gave "${text}" as ${other}.`,
        )
      }
    })
  },
  solution: ({ phrase, languages }) => [
    languages.map((code) => translateText.call({ text: phrase.en, target_language: code })),
    languages.map((code) => `${LANGUAGES[code]}: ${phrase[code]}.`).join('\n'),
  ],
})
