import { ECHO_KEY, ECHO_RESULT } from '../instructions.ts'
import type { Feature } from '../sample.ts'
import { addStep, TOOL_RESULT } from './tool-histories.ts'

/** A text that the model is to say. */
export function answer(value: string, holding = ''): Feature {
  return {
    title: `an answer ${holding}`.trim(),
    tasks: ['say'],
    slots: ['text'],
    forceable: true,
    string: { value, replace: answer },
    apply(draft) {
      draft.text = value
    },
  }
}

const AWKWARD = 'He said "a < b & c" in C:\\new, {{ x }}\n\n    é 東京 🎉 &amp; \\n %s end'

/** Texts that come close to a call's marks, which a parser holds back while it waits for more. */
export const ANSWERS: Feature[] = [
  AWKWARD,
  'Use <b>bold</b>, <tool> or <function> tags, [TOOL] and a <| sign if x <',
  '{"name": "Ada", "parameters": [1, 2], "note": null}',
  '[1, 2] and print(x=1):\n```json\n{"a": 1}\n```\ndata: [DONE]',
].map((value) => answer(value))

/** What the history holds is read back, which shows a template or a proxy that alters it. */
function echo(
  subject: string,
  what: string,
  ask: string,
  callWith: (text: string) => object,
  value = AWKWARD,
  holding = '',
): Feature {
  return {
    title: `${subject} ${holding}`.trim(),
    tasks: ['say', 'recall'],
    simpler: [answer(value), TOOL_RESULT],
    string: { value, replace: (other, named) => echo(subject, what, ask, callWith, other, named) },
    apply(draft) {
      draft.text = value
      draft.ask = ask
      addStep(draft, {
        arguments: '{"key":"a"}',
        result: 'Found.',
        ...callWith(`${draft.part(what)} ${value}`),
      })
    },
  }
}

export const ECHOES: Feature[] = [
  echo('a tool result', 'the tool result', ECHO_RESULT, (result) => ({ result })),
  echo("an earlier call's argument", 'the arguments of an earlier call', ECHO_KEY, (key) => ({
    arguments: JSON.stringify({ key }),
  })),
]
