import type { ToolSpec } from '../../client/types.ts'
import { isRecord, tryParseJson, valueAt } from '../../json.ts'
import { stopsOf } from '../constrain.ts'
import type { Fault } from '../fault.ts'
import { changingRequest, changingTurn } from './builders.ts'

/** Changes those arguments for which `change` gives another value, and leaves other calls as they are. */
function parsing(description: string, change: (value: unknown, schema: unknown) => unknown): Fault {
  const parse = (text: string, tool?: ToolSpec): string => {
    const args = tryParseJson(text)
    if (!isRecord(args)) return text
    const entries = Object.entries(args).map(([name, value]): [string, unknown] => [
      name,
      change(value, valueAt(tool?.parameters, 'properties', name)),
    ])
    return entries.some(([name, value]) => value !== args[name])
      ? JSON.stringify(Object.fromEntries(entries))
      : text
  }
  return {
    description,
    create: () => ({
      answer: (answer, { request }) => ({
        ...answer,
        calls: answer.calls.map((call) => ({
          ...call,
          arguments: parse(
            call.arguments,
            request.tools?.find(({ name }) => name === call.name),
          ),
        })),
      }),
    }),
  }
}

/** Bugs that only one schema keyword, one string or one shape of request sets off. */
export const TRIGGER_FAULTS: Record<string, Fault> = {
  'ref-as-string': parsing(
    'Sends an object or array as a string when its schema is a $ref.',
    (value, schema) =>
      valueAt(schema, '$ref') && typeof value === 'object' ? JSON.stringify(value) : value,
  ),
  'cut-at-delimiter': parsing('Ends a string argument at </parameter>.', (value) =>
    typeof value === 'string' ? value.split('</parameter>')[0] : value,
  ),
  'stop-in-reasoning': changingTurn(
    'Ends the reply at a stop string in the reasoning.',
    (turn, { request }) => {
      const stop = stopsOf(request).find((each) => turn.reasoning?.includes(each))
      return stop === undefined ? turn : { reasoning: turn.reasoning?.split(stop)[0] }
    },
  ),
  'drops-tool-results': changingRequest(
    'Leaves the text of each tool result out of the prompt.',
    ({ messages }) => ({
      messages: messages.map((message) =>
        message.role === 'tool' ? { ...message, content: '' } : message,
      ),
    }),
  ),
}
