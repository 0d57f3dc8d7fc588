import { expect, it } from 'vitest'
import { run } from '../../support/run.ts'

const BUGS = {
  'ref-as-string': ['schema-violation', /schema is a \$ref arrives as a string/],
  'cut-at-delimiter': ['protocol-violation', /holds "<\/parameter>" is cut there/],
  'stop-in-reasoning': ['empty-answer', /a stop string and reasoning/],
  'drops-tool-results': ['protocol-violation', /tool result never reaches the prompt/],
  'blank-arguments': ['protocol-violation', /`arguments: ""`/],
  'changing-id': ['protocol-violation', /\bid\b.*(chang|new|another)|(chang|new|another).*\bid\b/],
  'stale-reply': ['wrong-behaviour', /server mixed up conversations/],
}

// All at once, which is the harder test and a seventh of the work. test/bench/fuzz.ts takes each alone.
it('tells seven public bugs apart on one server', { tags: 'slow', timeout: 120_000 }, async () => {
  const { cases } = await run({
    simulator: true,
    fault: Object.keys(BUGS),
    suites: ['protocol', 'fuzz', 'stability'],
    api: 'chat',
    contextSize: 16_384,
    scenarios: [
      ...[
        'no-arguments',
        'quotes',
        'markup-2',
        'replies-1',
        'histories-1',
        'schemas-1',
        'schemas-2',
        'schemas-3',
      ].map((id) => `chat/${id}`),
      'soak-1',
    ],
    // In a batch, stale replies strike by timing, and spoil other requests in each run.
    parallel: 1,
  })
  const missed = Object.entries(BUGS).filter(
    ([, [cause, words]]) =>
      !cases.some((result) => result.cause === cause && words.test(result.message.split('\n')[0])),
  )
  expect(missed).toEqual([])
})
