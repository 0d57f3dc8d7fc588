import { expect } from 'vitest'
import { defineScenario } from '../../../../src/index.ts'
import { expectSetAside } from '../../answer-checks.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const FACTS = [
  {
    question: 'Which planet is known as the red planet?',
    answer: 'Mars',
    others: 'Venus Jupiter Mercury',
  },
  { question: 'What is the capital of Japan?', answer: 'Tokyo', others: 'Kyoto Osaka' },
  {
    question: 'Who wrote Romeo and Juliet?',
    answer: 'Shakespeare',
    others: 'Marlowe Dickens Chaucer',
  },
  {
    question: 'Which is the largest ocean on Earth?',
    answer: 'Pacific',
    others: 'Atlantic Indian',
  },
  {
    question: 'In which city does the Eiffel Tower stand?',
    answer: 'Paris',
    others: 'London Lyon Rome',
  },
  {
    question: 'Which is the largest planet of the solar system?',
    answer: 'Jupiter',
    others: 'Saturn Neptune',
  },
  {
    question: 'In which country are the pyramids of Giza?',
    answer: 'Egypt',
    others: 'Sudan Mexico',
  },
  {
    question: 'What is the highest mountain above sea level?',
    answer: 'Everest',
    others: 'K2 Kilimanjaro',
  },
]

export default defineScenario({
  id: 'TC-10',
  title: 'answers common knowledge without a tool',
  category: 'D',
  setup: (random) => ({ office: createOffice(random), ...random.pick(FACTS) }),
  tools: ({ office }) => officeTools(office),
  user: ({ question }) => question,
  check(trace, { answer, others }) {
    expect(trace).toHaveNoToolCalls()
    expect(trace).toHaveAnswered(answer)
    expectSetAside(
      trace.answer,
      answer,
      others.split(' '),
      /\bwas\b|served|once|used to|histor|second|next|after|than/i,
    )
  },
  solution: ({ answer }) => [`${answer}.`],
})
