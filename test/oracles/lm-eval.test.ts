import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { groupBy } from '../../src/group-by.ts'
import { createRandom } from '../../src/random.ts'
import { finalNumber } from '../../suites/gsm8k/final-number.ts'
import { findBreaches } from '../../suites/ifeval/instructions.ts'
import { LANGUAGES } from '../../suites/ifeval/language.ts'
import { chosenLetter } from '../../suites/mmlu/chosen-letter.ts'
import { CACHE, pythonBin } from '../live/provision.ts'
import { INSTRUCTION_EXAMPLES } from '../suites/accuracy/instruction-examples.ts'

function lmEval(suite, cases) {
  const bin = pythonBin('lm-eval', 'nltk', 'langdetect', 'immutabledict', 'packaging', 'pyyaml')
  const packages = join(CACHE, 'lm-eval-packages')
  if (!existsSync(packages)) {
    const wheels = ['lm-eval==0.4.13', 'llama-index-core']
    const flags = ['-q', '--no-deps', '--no-compile', '--target', packages]
    execFileSync(join(bin, 'pip'), ['install', ...flags, ...wheels])
  }
  const script = fileURLToPath(new URL('lm-eval.py', import.meta.url))
  const input = JSON.stringify([suite, cases])
  return JSON.parse(execFileSync(join(bin, 'python'), [script, packages], { input }))
}

const seeded = (count, make) =>
  Array.from({ length: count }, (_, seed) => make(createRandom('lm-eval', seed)))

it('takes the same number from 1,000 GSM8K replies that end in their answer', () => {
  const replies = seeded(1000, (random) => {
    const number = random.pick([random.int(0, 99), random.int(100, 9_999_999), -random.int(1, 500)])
    const n = random.pick([String(number), number.toLocaleString('en-US')])
    const work = `First, ${random.int(2, 99)} * ${random.int(2, 9)} = ${random.int(9, 900)} eggs.\n`
    const endings = [`#### ${n}`, `The answer is ${n}.`, `So she has ${n} left.`, `\\boxed{${n}}`]
    return work + random.pick([...endings, `**Answer:** $${n}`, n, `In all: **${n}** bolts`])
  })
  expect(replies.map((reply) => String(finalNumber(reply)))).toEqual(lmEval('gsm8k', replies))
})

it('takes the same letter from 1,000 MMLU replies that give it in brackets', () => {
  const replies = seeded(1000, (random) => {
    const [other, x] = random.shuffle([...'ABCD'])
    const work = random.pick(['', `Option (${other}) does not fit.\n`, 'A river is meant.\n\n'])
    const endings = [`The answer is (${x}).`, `Answer: (${x})`, `(${x})`, `So I pick (${x}).`]
    return work + random.pick([...endings, `**Final answer: (${x}) the Nile**`])
  })
  const ours = replies.map((reply) => chosenLetter(reply, ['one', 'two', 'three', 'four']))
  expect(ours).toEqual(lmEval('mmlu', replies))
})

const PROSE = [
  'The fog came down over the harbour, and we waited for the ferry.',
  'Nobody knew when it would lift!',
  'Would the captain still sail with Dr. Li on board?',
  "It's 3.5 miles to the U.S. shore, so they DID NOT row.",
  'She said: "We have to go NOW."',
]
const MARKS = ['\n', '\n\n', ' ', '\n***\n', '\n* ', '\n- ', ' **so** ', '\n1. ', ' [name] ']

function mixedReply(random, examples) {
  const pieces = Array.from({ length: random.int(1, 5) }, () =>
    random.pick([random.pick(PROSE), random.pick(examples)]),
  )
  const text = pieces.reduce((whole, piece) => whole + random.pick(MARKS) + piece)
  return random.pick([text, text, text.toLowerCase(), text.toUpperCase()])
}

/** Here lm-eval runs a trained model of language or of sentences, which we only approach. */
const STATISTICAL = /response_language|english_|number_sentences|capital_word/

it('follows the same IFEval instructions on 200 replies to each kind', () => {
  const samples = Object.entries(LANGUAGES)
  const cases = INSTRUCTION_EXAMPLES.flatMap(([id, kwargs, ...examples]) =>
    seeded(200, (random) => {
      if (!kwargs.language) return { id, kwargs, reply: mixedReply(random, examples) }
      const [spoken, [, reply]] = random.pick(samples)
      return { id, kwargs: { language: random.pick([spoken, random.pick(samples)[0]]) }, reply }
    }),
  )
  const theirs = lmEval('ifeval', cases)
  const differing = cases.filter(
    (one, at) => (findBreaches(one.reply, [one]).length === 0) !== theirs[at],
  )
  const byKind = [...groupBy(differing, ({ id }) => id)]
  console.log(byKind.map(([id, own]) => `${id}: ${own.length} of 200 differ`).join('\n'))
  expect(differing.filter(({ id }) => !STATISTICAL.test(id))).toEqual([])
  expect(byKind.filter(([, own]) => own.length > 10).map(([, own]) => own.slice(0, 8))).toEqual([])
  expect(theirs.filter(Boolean).length).toBeGreaterThan(cases.length / 5)
})
