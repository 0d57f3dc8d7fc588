import type { Fault } from '../fault.ts'
import { changingTurn, refusing } from './builders.ts'

const CLUELESS = { content: 'I do not know.' }

/** Ways in which a server does worse on the graded suites. */
export const GRADED_FAULTS: Record<string, Fault> = {
  'no-images': refusing(
    'Refuses any request with an image, as a text-only model does.',
    ({ messages, model }) =>
      messages.some(
        ({ content }) => Array.isArray(content) && content.some(({ type }) => type === 'image'),
      ) && `${model} is not a multimodal model`,
  ),
  clueless: changingTurn('Answers everything with "I do not know."', () => CLUELESS),
  'forgets-above': {
    description: 'Answers "I do not know." once the prompt has more than this many tokens.',
    argument: '16384',
    create: ({ argument }) => ({
      turn: (turn, { promptTokens }) => (promptTokens > Number(argument) ? CLUELESS : turn),
    }),
  },
}
