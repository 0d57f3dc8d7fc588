import { z } from 'zod'
import { defineTool } from '../../../src/index.ts'
import { evaluate } from './arithmetic.ts'
import { outputOf } from './programs.ts'

export const calculator = defineTool({
  name: 'calculator',
  description: 'Evaluate an arithmetic expression.',
  parameters: z.object({ expression: z.string() }),
}).returns(({ expression }) => {
  const result = evaluate(expression)
  return Number.isFinite(result)
    ? { expression, result }
    : { error: 'Only numbers, + - * / ^ % and brackets are understood.' }
})

export const runCode = defineTool({
  name: 'run_code',
  description: 'Run a short program in a sandbox with no network or files.',
  parameters: z.object({ language: z.enum(['python', 'javascript']), code: z.string() }),
}).returns(({ code }) => {
  const stdout = outputOf(code)
  return stdout === undefined
    ? { error: 'The sandbox could not run this program. It runs arithmetic, variables and print.' }
    : { stdout, exit_code: 0 }
})
