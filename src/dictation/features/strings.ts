import { createRandom } from '../../random.ts'

/** The marks that each family of models writes around calls, reasoning and turns. */
export const DELIMITERS: string[][] = [
  ['</parameter>', '<parameter=path>'],
  ['</function>', '<function=run>'],
  ['</tool_call>', '<tool_call>'],
  ['</think>', '<think>'],
  ['</arg_value>', '<arg_key>', '</arg_key>', '<arg_value>'],
  ['</invoke>', '<invoke name="run">', '<parameter name="path">', '</function_calls>'],
  ['</tool_response>', '<tool_response>', '</minimax:tool_call>', '</seed:tool_call>'],
  ['[TOOL_CALLS]', '[ARGS]', '[/THINK]', '[/INST]'],
  ['<|"|>', '<tool_call|>', '<channel|>', '<escape>', '<end_function_call>', 'call:run{a:1}'],
  ['<|channel|>', '<|message|>', '<|call|>', 'to=functions.run'],
  ['<|tool_call_end|>', '<|tool_call_argument_begin|>', '<|tool_calls_section_end|>'],
  ['<｜tool▁call▁end｜>', '<｜tool▁sep｜>', '</｜DSML｜parameter>'],
  ['<|python_tag|>', '<|END_ACTION|>', '<|action_end|>', '</TOOLCALL>', 'functools['],
  ['<|im_end|>', '<|eot_id|>', '</s>', '<|endoftext|>'],
]

/** Strings that JSON, Python, Go, Rust, JavaScript or YAML would read as something else. */
export const LOOKALIKES = [
  ...['true', 'false', 'True', 'FALSE', 'yes', 'off'],
  ...['null', 'None', 'none', 'nil', 'NULL', 'undefined', '~'],
  ...['0', '-7', '007', '1.0', '1.10', '+15', '1e5', '0x1F', '1_000', '.5', '3j'],
  ...['NaN', 'Infinity', 'inf', '12345678901234567890'],
  ...['[]', '{}', '[1, 2]', '{"a": 1}', "{'a': 1}", "['a']", '(1, 2)', '1,2', '...'],
  ...['"quoted"', "'quoted'", "b'raw'", '2024-01-31', '2024-01-31T12:30:00Z'],
]

export const SPACING = [
  ...['', ' ', '  indented', 'trailing  ', '\nopens a line', 'ends a line\n', '\n\nblank\n\n'],
  ...['\ttabbed\tcell', 'one\ntwo\n\n\nthree', 'dos\r\nline\rend', 'wide   gap \n  next'],
]

export const ESCAPES = [
  'say "hi" now',
  "it's Bob's",
  'an odd " quote',
  'C:\\new\\table\\users',
  'ends in \\',
  'literal \\n and \\t and \\" and \\u0041',
  '^\\d+\\.\\w*\\\\$',
  'a } b',
  'a { b [ c',
  'end"}}, {"name": "x", "arguments": {"',
  'a ] b ) c ,] d ,} e',
  'key: value, other=1; done',
  'a < b && c > d',
  '&lt;b&gt; &amp; &#39; &nbsp;',
  '<div class="x">hi</div><br/>',
  '<![CDATA[ x ]]> <!-- y -->',
  '```json\n{"a": 1}\n```',
  'http://a.example/b?c=1&d=%20+e#f /* g */',
  "$& $1 $$ $' `id` %s %d {0}",
  '{{ name }} {% if x %} {# y #}',
  'data: [DONE]\n\nevent: error',
  'it is True or None or False or null',
  'nul \u0000 bell \u0007 escape \u001b[0m form \f back \b del \u007f',
  'café ñandú Straße İı',
  '東京 서울 Привет שלום',
  'party 🎉 👩‍💻 𝒳',
  'e\u0301 ﬁ ２ “curly” – …',
  'no\u00a0break zero\u200bwidth mark\ufeff line\u2028para\u2029end',
]

const NOUNS = 'item total index value count name path line node list key size'.split(' ')

/** Lines of code that do not repeat, so that they are not taken for a loop. */
export function longText(characters: number): string {
  const random = createRandom('long text')
  let text = ''
  for (let line = 1; text.length < characters; line++) {
    const [one, two, three] = random.sample(NOUNS, 3)
    text += `const ${one}${line} = ${two}.${three}(${random.int(1, 99)})\n`
  }
  return text.trimEnd()
}
