import { z } from 'zod'
import { defineTool } from '../../../src/index.ts'
import { evaluate } from './arithmetic.ts'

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
  const result = evaluate(/^\s*(?:print|console\.log)\((.*)\);?\s*$/.exec(code)?.[1] ?? code)
  return Number.isFinite(result)
    ? { stdout: `${result}\n`, exit_code: 0 }
    : { error: 'The sandbox could not run this program.' }
})
