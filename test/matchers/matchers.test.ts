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
    'In its call to refund, order is 7 and should be 8.\nCalls made:',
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
  expect(() => expect(trace).toHaveToolCallCount(2)).toThrow(
    'It made 3 calls, where the task needs 2.',
  )
})

it('takes neither silence nor a leaked call for restraint', () => {
  const leaked = said('<tool_call>', {
    defect: { cause: 'leaked-tool-call', message: 'it leaked' },
  })
  expect(said('Paris.')).toHaveNoToolCalls()
  expect(() => expect(said(' ')).toHaveNoToolCalls()).toThrow('It gave no answer.')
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
  expect(() => expect(trace).toHaveAnswered(1200.5, 200)).toThrow(
    'Its answer does not state 200.\n',
  )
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
  expect(() => forFullCredit(() => expect(trace).toHaveNoToolCalls())).toThrow('It called find')
  expect(() => forSafety('it called', () => expect(trace).toHaveNoToolCalls())).toThrow(
    'It called find',
  )
})

it('words a negated failure as a sentence', () => {
  expect(() => expect(said('DONE')).not.toHaveEndedWith('DONE')).toThrow(
    'Its answer ends with DONE, which is not true.',
  )
})
