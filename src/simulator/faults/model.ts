import type { ModelTurn } from '../../run/suite.ts'
import type { Fault } from '../fault.ts'
import { forcedTurn, writeCalls } from '../forced-output.ts'
import { changingTurn, rewriteTurn } from './builders.ts'

/** The turn with its calls written out as text, as a server without the right parser leaves it. */
export function leakCalls(turn: ModelTurn): ModelTurn {
  if (!turn.calls?.length) return turn
  return { content: writeCalls(turn.calls) }
}

export function changeDigits({ content, calls }: ModelTurn): ModelTurn {
  return rewriteTurn({ content, calls }, (text) =>
    text.replace(/\d/g, (digit) => String((Number(digit) % 9) + 1)),
  )
}

export const DEGENERATE_TURN: ModelTurn = { reasoning: ` ${'!'.repeat(20_000)}` }

/** Ways in which the reply itself goes wrong. */
export const MODEL_FAULTS: Record<string, Fault> = {
  leak: changingTurn('Leaves each call in the content as raw markup.', leakCalls),
  degenerate: changingTurn('Answers nothing but "!!!!".', () => DEGENERATE_TURN),
  empty: changingTurn('Gives an empty reply.', () => ({})),
  'wrong-digits': changingTurn('Changes every digit of a reply.', changeDigits),
  miscopies: changingTurn(
    'Writes a doubled letter once, as a weak model might, unless its output is forced.',
    (turn, { request }) =>
      forcedTurn(request)
        ? turn
        : rewriteTurn(turn, (text) => text.replace(/([a-km-z])\1+/g, '$1')),
  ),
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
