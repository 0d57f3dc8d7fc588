import type { ModelTurn } from '../../run/suite.ts'
import type { Fault } from '../fault.ts'

/** The turn with its calls written out as text, as a server without the right parser leaves it. */
export function leakCalls(turn: ModelTurn): ModelTurn {
  if (!turn.calls?.length) return turn
  const blocks = turn.calls.map(
    (call) => `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments}}\n</tool_call>`,
  )
  return { content: blocks.join('\n') }
}

export const DEGENERATE_TURN: ModelTurn = { reasoning: ` ${'!'.repeat(20_000)}` }

/** Ways in which the reply itself goes wrong. */
export const MODEL_FAULTS: Record<string, Fault> = {
  leak: {
    description: 'Leaves each call in the content as raw markup.',
    create: () => ({ turn: leakCalls }),
  },
  degenerate: {
    description: 'Answers nothing but "!!!!".',
    create: () => ({ turn: () => DEGENERATE_TURN }),
  },
  empty: {
    description: 'Gives an empty reply.',
    create: () => ({ turn: () => ({}) }),
  },
  'breaks-above': {
    description: 'Stops calling tools once the prompt fills this share of the window.',
    argument: '0.6',
    create: ({ argument, contextSize }) => ({
      turn: (turn, { promptTokens }) =>
        turn.calls && promptTokens > Number(argument) * contextSize
          ? { content: 'I am not sure what you mean.' }
          : turn,
    }),
  },
}
