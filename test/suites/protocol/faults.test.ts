import { describe, expect, it } from 'vitest'
import { WIRE_FAULTS } from '../../../src/simulator/faults/wire.ts'
import { outcomesOf, run } from '../../support/run.ts'

const STREAMS = /Streamed and unstreamed replies disagree, which points at the server/
const SERVER = /This points at the server, not the model/

const VIOLATION = 'protocol-violation'

/** A fault, the probe that finds it, the cause, and what the message says. */
const FINDINGS = [
  [
    'leak',
    'chat/quotes',
    'leaked-tool-call',
    /Verdict: server. .*any call, the call is left as text/,
  ],
  ['stream-leak', 'chat/quotes', 'leaked-tool-call', STREAMS],
  ['call-in-reasoning', 'messages/turns', 'leaked-tool-call', /reasoning holds/],
  ['call-from-reasoning', 'chat/reasoning', 'wrong-behaviour', /Toronto/],
  ['answer-in-reasoning', 'responses/answer', 'empty-answer', /reasoning parser/],
  ['reasoning-in-content', 'chat/reasoning', VIOLATION, /content holds reasoning/],
  ['parser-error', 'chat/quotes', 'tool-parser-error', /not streamed: as above/],
  ['silent-parser-error', 'chat/quotes', 'tool-parser-error', /streamed: .*no finish reason/],
  ['doubled-arguments', 'chat/quotes', 'malformed-arguments', STREAMS],
  ['cut-between-calls', 'chat/parallel', 'malformed-arguments', STREAMS],
  ['dropped-parameter', 'chat/long-file', 'schema-violation', /content is missing/],
  ['empty-arguments', 'messages/quotes', 'schema-violation', STREAMS],
  ['lost-call', 'chat/parallel', 'wrong-behaviour', STREAMS],
  ['lost-call', 'responses/no-arguments', 'empty-answer', STREAMS],
  ['changed-number', 'chat/decimals', 'wrong-behaviour', /should be 108.2, but is 108.02/],
  ['split-characters', 'chat/unicode', 'malformed-arguments', /U\+FFFD/],
  [
    'stripped-whitespace',
    'chat/whitespace',
    'wrong-behaviour',
    /Verdict: server. .*white space at an end is trimmed/,
  ],
  [
    'drops-tool-results',
    'chat/turns',
    'wrong-behaviour',
    /Verdict: server. .*never reaches the prompt/,
  ],
  ['miscopies', 'chat/nested', 'schema-violation', /Verdict: model. With the output forced/],
  ['objects-as-strings', 'chat/any-of', 'schema-violation', /JSON inside a string/],
  ['scalars-as-strings', 'chat/booleans', 'schema-violation', /JSON inside a string/],
  ['object-arguments', 'chat/nested', VIOLATION, /came as a JSON value/],
  ['repeated-calls', 'chat/quotes', 'wrong-behaviour', /9 calls/],
  ['duplicate-id', 'messages/parallel', VIOLATION, /the same id/],
  ['mangled-calls=1', 'chat/quotes', 'schema-violation', /save/],
  ['shared-index', 'chat/parallel', VIOLATION, /two tool calls came on index 0/],
  ['missing-id', 'chat/choice-named', VIOLATION, /no id/],
  ['cut-as-tool-calls', 'chat/max-tokens-call', VIOLATION, /whole output budget/],
  ['stop-with-calls', 'messages/quotes', VIOLATION, /finish reason "stop"/],
  ['ignores-none', 'messages/choice-none', VIOLATION, SERVER],
  ['ignores-required', 'chat/choice-required', VIOLATION, /"required" was not enforced/],
  ['ignores-named', 'responses/choice-named', VIOLATION, /got get_weather/],
  ['ignores-format', 'chat/structured-output', VIOLATION, SERVER],
  ['ignores-max-tokens', 'chat/max-tokens', VIOLATION, /on a budget of 40/],
  ['endless-required', 'chat/choice-required', 'degenerate-output', /in the arguments/],
  ['endless-required=content', 'chat/choice-required', 'degenerate-output', /in content/],
  ['drops-reasoning', 'chat/reasoning-replay', VIOLATION, /drops it/],
  ['no-usage', 'chat/usage', VIOLATION, /no count of prompt tokens/],
  ['silent-truncation', 'chat/overlong', VIOLATION, /silently cut/],
  ['lost-fragment', 'messages/quotes', 'malformed-arguments', STREAMS],
  ['lost-fragment=responses', 'responses/quotes', 'malformed-arguments', STREAMS],
  ['bare-message-start', 'messages/answer', VIOLATION, /no type or role/],
  ['text-as-json-delta', 'messages/answer', 'empty-answer', STREAMS],
  ['missing-api', 'responses/answer', 'skipped', /no responses API \(HTTP 404\)/],
  ['index-from-one', 'chat/quotes', VIOLATION, /index 1 where 0 was due/],
  ['missing-type', 'chat/quotes', VIOLATION, /no type/],
  ['repeated-metadata', 'chat/quotes', VIOLATION, /name came again/],
  ['changing-id', 'chat/quotes', VIOLATION, /new id/],
  ['blank-arguments', 'chat/no-arguments', VIOLATION, /arguments: ""/],
  ['blank-arguments', 'responses/no-arguments', VIOLATION, /arguments: ""/],
]

const protocol = (fault, scenarios) =>
  run({ simulator: true, contextSize: 8192, suites: 'protocol', fault, scenarios })

describe('the protocol suite', () => {
  it('finds nothing on a healthy server, even one that streams oddly', async () => {
    const { cases } = await protocol('odd-stream')
    expect(cases).toHaveLength(81)
    expect(cases.filter(({ outcome, warnings }) => outcome !== 'pass' || warnings.length)).toEqual(
      [],
    )
  })

  it.each(FINDINGS)('finds %s by %s, as %s', async (fault, scenario, cause, message) => {
    const record = await protocol(fault, scenario)
    expect(outcomesOf(record)).toEqual([cause])
    expect(record.cases[0].message).toMatch(message)
  })

  it('blames blank arguments only on their trigger, and not on Messages, which allows them', async () => {
    const record = await protocol('blank-arguments', ['chat/quotes', 'messages/no-arguments'])
    expect(outcomesOf(record)).toEqual(['pass', 'pass'])
  })

  it('blames the format and not the budget when prose runs on in the place of JSON', async () => {
    const flags = { simulator: true, suites: 'protocol', scenarios: 'chat/structured-output' }
    const outcomeWith = async (fault) => outcomesOf(await run({ ...flags, maxTokens: 3, fault }))
    expect(await outcomeWith('ignores-format')).toEqual([VIOLATION])
    expect(await outcomeWith()).toEqual(['truncated'])
  })

  it('is tried on every wire fault', () => {
    const tried = [...FINDINGS, ['odd-stream']].map(([fault]) => fault.split('=')[0])
    expect(tried).toEqual(expect.arrayContaining(Object.keys(WIRE_FAULTS)))
  })
})

describe('the tool-calls suite', () => {
  const scenario = (fault, more) => run({ simulator: true, scenarios: 'TC-01', fault, ...more })

  it.each(['stop-with-calls', 'missing-id'])(
    'grades the call under %s, and warns',
    async (fault) => {
      const { cases } = await scenario(fault)
      expect(cases[0].outcome).toBe('pass')
      expect(cases[0].warnings).not.toEqual([])
    },
  )

  it('reports a stream that just ends as an error', async () => {
    expect(outcomesOf(await scenario('silent-parser-error'))).toEqual(['broken-stream'])
  })

  it('blames the budget for a cut call that is labelled tool_calls', async () => {
    expect(outcomesOf(await scenario('cut-as-tool-calls', { maxTokens: 5 }))).toEqual(['truncated'])
  })

  it('shows calls that are mangled now and then as a rate', async () => {
    const outcomes = outcomesOf(await scenario('mangled-calls', { trials: 12 }))
    expect(new Set(outcomes)).toEqual(new Set(['pass', 'schema-violation']))
  })
})
