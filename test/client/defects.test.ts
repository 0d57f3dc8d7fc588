import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { describe, expect, it } from 'vitest'
import { findDefect, findDeviations } from '../../src/client/defects.ts'
import { ROOT } from '../support/project.ts'

function evidence({ reasoning, used = 10, args, name = 'get_weather', ...reply }, request = {}) {
  return {
    request: { tools: [{ name: 'get_weather' }], maxTokens: 100, ...request },
    reply: {
      content: '',
      reasoning: reasoning && { text: reasoning },
      calls: args === undefined ? [] : [{ id: 'a', name, arguments: args }],
      finishReason: args === undefined ? 'stop' : 'tool_calls',
      usage: { completionTokens: used },
      deviations: [],
      ...reply,
    },
  }
}
const causeOf = (reply) => findDefect(evidence(reply))?.cause

describe('the cause of a defect', () => {
  it('is the leftmost that applies', () => {
    const layers = [
      ['schema-violation', { args: '{}', name: 'nothing' }],
      ['malformed-arguments', { args: '{"a":' }],
      ['leaked-tool-call', { content: '<tool_call>' }],
      ['truncated', { finishReason: 'length' }],
      ['tool-parser-error', { parserError: 'Failed to parse input at pos 1' }],
      ['degenerate-output', { reasoning: ` ${'!'.repeat(99)}` }],
    ]
    const reply = {}
    expect(causeOf(reply)).toBe('empty-answer')
    for (const [cause, more] of layers) expect(causeOf(Object.assign(reply, more))).toBe(cause)
  })

  it.each([
    ['malformed-arguments', 'an object twice', { args: '{}{}' }],
    ['malformed-arguments', 'an object as a JSON string', { args: '"{}"' }],
    ['malformed-arguments', 'a list', { args: '[]' }],
    ['malformed-arguments', 'a broken character', { args: '{"a":"\uFFFD"}' }],
    ['truncated', '{} at the budget, labelled tool_calls', { args: '{}', used: 100 }],
    ['truncated', 'half a tag at the budget', { content: '<tool_call>{"', finishReason: 'length' }],
    ['truncated', 'nothing at the budget, labelled stop', { used: 100 }],
    ['empty-answer', 'an answer filed as reasoning', { reasoning: 'It is 4.', content: '\n' }],
    ['degenerate-output', "the server's own verdict", { content: 'a', finishReason: 'repetition' }],
    [
      undefined,
      'reasoning that names the marks before an answer',
      { reasoning: 'No <tool_call> is needed, as get_weather cannot add.', content: '4' },
    ],
    [
      'leaked-tool-call',
      'a whole call in the reasoning before an answer',
      { reasoning: '<tool_call>\n<function=get_weather>', content: 'Let me look.' },
    ],
    [undefined, 'a usage line', { content: 'Run it as: docker run IMAGE [ARGS]' }],
    [undefined, 'no arguments at all', { args: '' }],
    [undefined, 'whitespace around a call', { args: '{}', content: '\n\n' }],
    [undefined, 'an answer that ends on its last token', { content: 'Four.', used: 100 }],
    [undefined, 'markup in reasoning beside a real call', { args: '{}', reasoning: '<tool_call>' }],
  ])('is %s for %s', (cause, _, reply) => expect(causeOf(reply)).toBe(cause))

  it('takes "stop" for true when a budget of one token went to the end of the reply', () => {
    expect(findDeviations(evidence({ used: 1 }, { maxTokens: 1 }))).toEqual([])
    expect(findDeviations(evidence({ used: 100 }))).toMatchObject([{ kind: 'finish-reason' }])
  })

  it('leaves "stop" beside a call as a deviation, except under a named choice', () => {
    const reply = { args: '{}', finishReason: 'stop' }
    expect(causeOf(reply)).toBeUndefined()
    expect(findDeviations(evidence(reply))).toMatchObject([{ kind: 'finish-reason' }])
    expect(findDeviations(evidence(reply, { toolChoice: { name: 'get_weather' } }))).toEqual([])
  })
})

describe('a leak', () => {
  const JSON_CALL = '{"name": "get_weather", "arguments": {"city": "Oslo"}}'

  it.each([
    `<tool_call>\n${JSON_CALL}\n</tool_call>`,
    '<function=get_weather>\n<parameter=city>\nOslo\n</parameter>\n</function>',
    '<tool_call>get_weather<arg_key>city</arg_key><arg_value>Oslo</arg_value>',
    `<|python_tag|>${JSON_CALL}<|python_end|>`,
    '[TOOL_CALLS]get_weather[ARGS]{"city":1}',
    '<｜tool▁calls▁begin｜>get_weather<｜tool▁sep｜>{}<｜tool▁calls▁end｜>',
    '<｜DSML｜invoke name="get_weather"></｜DSML｜invoke>',
    '<|tool_calls_section_begin|>functions.get_weather:0{}<|tool_call_end|>',
    '<|channel|>commentary to=functions.get_weather <|message|>{}<|call|>',
    '<|tool_call>call:get_weather{city:<|"|>Oslo<|"|>}<tool_call|>',
    '<start_function_call>call:get_weather{}<end_function_call>',
    '<minimax:tool_call><invoke name="get_weather"></invoke></minimax:tool_call>',
    '<|START_ACTION|>[{"tool_name": "get_weather"}]<|END_ACTION|>',
    '<|action_start|>{"name": "get_weather"}<|action_end|>',
    '<TOOLCALL>[{"name": "get_weather"}]</TOOLCALL>',
    '<dots_function_call>get_weather city Oslo</dots_function_call>',
    '<ifm|tool_call>get_weather<ifm|arg_key>city</ifm|arg_key>',
  ])('is found whole or by either half, in any field: %s', (markup) => {
    const middle = Math.ceil(markup.length / 2)
    for (const text of [markup, markup.slice(0, middle), markup.slice(middle - 2)]) {
      const places = [{ content: `Sure. ${text}` }, { reasoning: text }, { name: text, args: '{}' }]
      expect(places.map(causeOf), text).toEqual(Array(3).fill('leaked-tool-call'))
    }
  })

  it.each([JSON_CALL, `\`\`\`json\n[${JSON_CALL}]\n\`\`\``, '[get_weather(city="Oslo")]'])(
    'is found with no marks, by the name of a tool on offer: %s',
    (content) => expect(causeOf({ content })).toBe('leaked-tool-call'),
  )

  it.each([
    'I used get_weather (the tool) and it is 4 degrees.',
    '{"name": "Ada", "arguments": "none"}',
    'Python prints <function main at 0x7f> for it.',
    'The function takes a <parameter> and returns.',
  ])('is not found in %s', (content) => expect(causeOf({ content })).toBeUndefined())
})

describe('degeneration', () => {
  it.each([
    ['one mark', { content: `Sure${'!'.repeat(80)}` }],
    ['a short reply of one mark', { content: '!'.repeat(16) }],
    ['one emoji', { content: `Hi ${'🎉'.repeat(80)}` }],
    ['a phrase', { reasoning: 'Wait, let me check that again. '.repeat(20) }],
    ['a loop that the reply recovers from', { content: `${'ha '.repeat(200)}and so it is 4.` }],
    ['blank lines', { args: `{"a":${'\n'.repeat(3000)}` }],
    ['a call written over and over', { args: '{"city":"Oslo"}'.repeat(40) }],
  ])('is found in %s', (_, reply) => expect(causeOf(reply)).toBe('degenerate-output'))

  it.each([
    ['a Markdown rule', `Title\n${'-'.repeat(120)}\n${'='.repeat(120)}\n${'─'.repeat(200)}`],
    ['a table', `${'| h '.repeat(30)}|\n${'|:---:'.repeat(30)}|\n${'| yes | no |\n'.repeat(60)}`],
    ['a matrix', `[${'[0, 0, 0, 0, 0, 0, 0, 0],\n'.repeat(16)}]`],
    ['a list of flags', `[${'false, '.repeat(64)}true]`],
    ['a big number', `1${'0'.repeat(100)}`],
    ['deep indentation', `${' '.repeat(120)}return x`],
    ['a comment banner', `${'/'.repeat(100)}\n// Setup\n${'%'.repeat(80)}`],
  ])('is not found in %s', (_, content) => expect(causeOf({ content })).toBeUndefined())

  it('is not found in ordinary code', () => {
    const files = globSync('src/{run,server}/*.ts', { cwd: ROOT })
    const content = files.map((file) => readFileSync(join(ROOT, file), 'utf8')).join('\n')
    expect(content.length).toBeGreaterThan(40_000)
    expect(findDefect(evidence({ content }, { tools: [] }))).toBeUndefined()
  })
})
