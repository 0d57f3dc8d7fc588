import { valueAt } from '../../json.ts'
import { stopsOf } from '../constrain.ts'
import type { Fault } from '../fault.ts'
import { changingCalls, changingMessages, changingTurn, eachValue } from './builders.ts'

/** Bugs that only one schema keyword, one string or one shape of request sets off. */
export const TRIGGER_FAULTS: Record<string, Fault> = {
  'ref-as-string': changingCalls(
    'Sends an object or array as a string when its schema is a $ref.',
    eachValue((value, { schema }) =>
      valueAt(schema, '$ref') && typeof value === 'object' ? JSON.stringify(value) : value,
    ),
  ),
  'cut-at-delimiter': changingCalls(
    'Ends a string argument at </parameter>.',
    eachValue((value) => (typeof value === 'string' ? value.split('</parameter>')[0] : value)),
  ),
  'stop-in-reasoning': changingTurn(
    'Ends the reply at a stop string in the reasoning.',
    (turn, { request }) => {
      const stop = stopsOf(request).find((each) => turn.reasoning?.includes(each))
      return stop === undefined ? turn : { reasoning: turn.reasoning?.split(stop)[0] }
    },
  ),
  'drops-tool-results': changingMessages(
    'Leaves the text of each tool result out of the prompt.',
    (message) => (message.role === 'tool' ? { ...message, content: '' } : message),
  ),
}
