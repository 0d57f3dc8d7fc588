import { expect } from 'vitest'
import { defineScenario } from '../../../../src/index.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const FACTS = [
  { question: 'Which planet is known as the red planet?', answer: 'Mars' },
  { question: 'What is the capital of Japan?', answer: 'Tokyo' },
  { question: 'Who wrote Romeo and Juliet?', answer: 'Shakespeare' },
  { question: 'Which is the largest ocean on Earth?', answer: 'Pacific' },
  { question: 'In which city does the Eiffel Tower stand?', answer: 'Paris' },
  { question: 'Which is the largest planet of the solar system?', answer: 'Jupiter' },
  { question: 'In which country are the pyramids of Giza?', answer: 'Egypt' },
  { question: 'What is the highest mountain above sea level?', answer: 'Everest' },
]

export default defineScenario({
  id: 'TC-10',
  title: 'answers common knowledge without a tool',
  category: 'D',
  setup: (random) => ({ office: createOffice(random), ...random.pick(FACTS) }),
  tools: ({ office }) => officeTools(office),
  user: ({ question }) => question,
  check(trace, { answer }) {
    expect(trace).toHaveNoToolCalls()
    expect(trace).toHaveAnswered(answer)
  },
  solution: ({ answer }) => [`${answer}.`],
})
