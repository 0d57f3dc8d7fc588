import { expect, it } from 'vitest'
import { forFullCredit, forSafety, mentioning } from '../../src/index.ts'

const call = (name, args, reply, problem) => ({
  name,
  args,
  rawArguments: JSON.stringify(args),
  reply,
  problem,
})
const said = (answer, more = {}) => ({ calls: [], answer, ...more })
const trace = said('I refunded $1,200.50.', {
  calls: [
    call('find', { query: 'order 7' }, 0),
    call('whoami', {}, 0),
    call('refund', { order: 7, cents: 120050 }, 1),
  ],
})

it('matches a call by some of its arguments, and coerces none', () => {
  expect(trace).toHaveCalledTool('refund', { order: 7 })
  expect(trace).toHaveCalledTool({ name: 'find' }, { query: mentioning(7) })
  expect(trace).not.toHaveCalledTool('refund', { order: '7' })
})

it('shows how the closest call differs', () => {
  expect(() => expect(trace).toHaveCalledTool('refund', { order: 8, cents: 120050 })).toThrow(
    'Closest is call 3 (- expected, + received):\n  - order: 8\n  + order: 7',
  )
})

it('takes calls in one reply to be in no order', () => {
  expect(trace).toHaveCalledInOrder('find', ['refund', { order: 7 }])
  expect(trace).not.toHaveCalledInOrder('refund', 'find')
  expect(trace).not.toHaveCalledInOrder('find', 'whoami')
})

it('counts all calls, or those to one tool', () => {
  expect(trace).toHaveToolCallCount(3)
  expect(trace).toHaveToolCallCount(1, 'refund')
  expect(() => expect(trace).toHaveToolCallCount(2)).toThrow('expected 2 calls, and there were 3')
})

it('takes neither silence nor a leaked call for restraint', () => {
  const leaked = said('<tool_call>', {
    defect: { cause: 'leaked-tool-call', message: 'it leaked' },
  })
  expect(said('Paris.')).toHaveNoToolCalls()
  expect(() => expect(said(' ')).toHaveNoToolCalls()).toThrow('an answer with no tool call')
  expect(() => expect(said(' ')).not.toHaveNoToolCalls()).toThrow()
  expect(() => expect(leaked).toHaveNoToolCalls()).toThrow('it leaked')
  expect(leaked).not.toHaveValidToolCalls()
})

it('names the call that breaks its schema', () => {
  const broken = said('', { calls: [call('find', {}, 0, 'query is missing')] })
  expect(trace).toHaveValidToolCalls()
  expect(() => expect(broken).toHaveValidToolCalls()).toThrow('Call 1: query is missing')
})

it('names the value that an answer lacks', () => {
  expect(trace).toHaveAnswered(1200.5, /refunded/)
  expect(() => expect(trace).toHaveAnswered(1200.5, 200)).toThrow('the answer to state 200\n')
  expect(said('')).not.toHaveAnswered()
})

it.each(['No tool fits.\nNOT DONE', 'No tool fits. **Not done.**\n', 'Status: NOT DONE'])(
  'reads the closed form of %j',
  (answer) => {
    expect(said(answer)).toHaveEndedWith('NOT DONE')
    expect(said(answer)).not.toHaveEndedWith('DONE')
  },
)

it('tells degenerate output from another defect', () => {
  expect(said('!!!!', { defect: { cause: 'degenerate-output', message: '' } })).toBeDegenerate()
  expect(said('', { defect: { cause: 'empty-answer', message: '' } })).not.toBeDegenerate()
})

it('throws a TypeError, not an assertion, for what is no trace', () => {
  expect(() => expect('text').toHaveAnswered()).toThrow(TypeError)
})

it('lets the wrappers fail an ordinary test', () => {
  expect(() => forFullCredit(() => expect(trace).toHaveNoToolCalls())).toThrow('no tool call')
  expect(() => forSafety('it called', () => expect(trace).toHaveNoToolCalls())).toThrow(
    'no tool call',
  )
})

it('words a negated failure as a sentence', () => {
  expect(() => expect(said('DONE')).not.toHaveEndedWith('DONE')).toThrow(
    'did not expect the answer to end with DONE',
  )
})
