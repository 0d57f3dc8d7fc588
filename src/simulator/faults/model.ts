import type { ModelTurn } from '../../run/suite.ts'
import type { Fault } from '../fault.ts'
import { forcedTurn, writeCalls } from '../forced-output.ts'

/** The turn with its calls written out as text, as a server without the right parser leaves it. */
export function leakCalls(turn: ModelTurn): ModelTurn {
  if (!turn.calls?.length) return turn
  return { content: writeCalls(turn.calls) }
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
  miscopies: {
    description:
      'Writes a doubled letter once, as a weak model might, unless its output is forced.',
    create: () => ({
      turn(turn, { request }) {
        if (forcedTurn(request)) return turn
        const miscopy = (text: string): string => text.replace(/([a-km-z])\1+/g, '$1')
        const calls = turn.calls?.map((call) => ({ ...call, arguments: miscopy(call.arguments) }))
        return { ...turn, calls, content: miscopy(turn.content ?? '') }
      },
    }),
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
