import type { Fault } from '../../fault.ts'
import { type CallEdit, changingCalls, eachValue } from '../builders.ts'

function inStreams(description: string, change: CallEdit): Fault {
  return changingCalls(description, (calls, request) =>
    request.stream ? change(calls, request) : calls,
  )
}

function eachText(change: (text: string, index: number, count: number) => string): CallEdit {
  return (calls) =>
    calls.map((call, index) => ({
      ...call,
      arguments: change(call.arguments, index, calls.length),
    }))
}

const MANGLINGS: CallEdit[] = [
  eachText(() => '{}'),
  eachText((text) => text.replace(/^\{"(\w+)":"?([\w ]*).*/s, '{"$1=$2":""}')),
  (calls) => calls.map((call) => ({ ...call, name: `${call.name} value="x"` })),
]

/** Calls whose arguments are damaged on the way out. */
export const ARGUMENT_FAULTS: Record<string, Fault> = {
  'doubled-arguments': inStreams(
    'Streams the arguments twice.',
    eachText((text) => text + text),
  ),
  'cut-between-calls': inStreams(
    'Loses the end of a streamed call when another follows.',
    eachText((text, index, count) => (index < count - 1 ? text.slice(0, -4) : text)),
  ),
  'dropped-parameter': inStreams(
    'Streams only the first parameter.',
    eachValue((value, { index }) => (index === 0 ? value : undefined)),
  ),
  'empty-arguments': inStreams(
    'Streams a name and no arguments.',
    eachText(() => ''),
  ),
  'blank-arguments': inStreams(
    'Streams "" as the arguments of a call that has none.',
    eachText((text) => (text === '{}' ? '' : text)),
  ),
  'lost-call': inStreams('Streams only the first call, and none that has no arguments.', (calls) =>
    calls.slice(0, 1).filter((call) => call.arguments !== '{}'),
  ),
  'changed-number': inStreams(
    'Streams 108.2 as 108.02.',
    eachText((text) =>
      text.replace(/(:\s*-?\d+\.)(\d)/g, (_, whole, digit) => `${whole}0${digit}`),
    ),
  ),
  'split-characters': inStreams(
    'Streams characters of several bytes as U+FFFD.',
    eachText((text) => text.replace(/\P{ASCII}/gu, '\uFFFD\uFFFD')),
  ),
  'stripped-whitespace': changingCalls(
    'Trims string arguments.',
    eachValue((value) => (typeof value === 'string' ? value.trim() : value)),
  ),
  'objects-as-strings': changingCalls(
    'Sends object and array arguments as strings of JSON.',
    eachValue((value) => (value && typeof value === 'object' ? JSON.stringify(value) : value)),
  ),
  'scalars-as-strings': changingCalls(
    'Sends numbers and booleans as strings.',
    eachValue((value) => (/number|boolean/.test(typeof value) ? String(value) : value)),
  ),
  'repeated-calls': changingCalls('Makes each call nine times.', (calls) =>
    calls.flatMap((call) =>
      Array.from({ length: 9 }, (_, copy) => ({ ...call, id: `${call.id}_${copy}` })),
    ),
  ),
  'duplicate-id': changingCalls('Gives all calls of a reply one id.', (calls) =>
    calls.map((call) => ({ ...call, id: 'call_0' })),
  ),
  'mangled-calls': {
    description: 'Mangles this share of replies with calls, as n-gram speculation has.',
    argument: '0.5',
    create: ({ argument, random }) => ({
      answer: (answer, { request }) =>
        answer.calls.length > 0 && random.float() < Number(argument)
          ? { ...answer, calls: random.pick(MANGLINGS)(answer.calls, request) }
          : answer,
    }),
  },
}
