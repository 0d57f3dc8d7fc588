import type { Fault } from '../fault.ts'
import { sendError } from '../http.ts'

const CLUELESS = { content: 'I do not know.' }

/** Ways in which a server does worse on the graded suites. */
export const GRADED_FAULTS: Record<string, Fault> = {
  'no-images': {
    description: 'Refuses any request with an image, as a text-only model does.',
    create: () => ({
      receive({ request, response }) {
        const hasImage = request.messages.some(
          ({ content }) => Array.isArray(content) && content.some(({ type }) => type === 'image'),
        )
        if (hasImage) sendError(response, 400, `${request.model} is not a multimodal model`)
      },
    }),
  },
  clueless: {
    description: 'Answers everything with "I do not know."',
    create: () => ({ turn: () => CLUELESS }),
  },
  'forgets-above': {
    description: 'Answers "I do not know." once the prompt has more than this many tokens.',
    argument: '16384',
    create: ({ argument }) => ({
      turn: (turn, { promptTokens }) => (promptTokens > Number(argument) ? CLUELESS : turn),
    }),
  },
}
