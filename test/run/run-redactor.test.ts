import { expect, it, vi } from 'vitest'
import { createProgram } from '../../src/cli/program.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { createRunRedactor } from '../../src/run/run-redactor.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { outcomesOf, run } from '../support/run.ts'
import { json, serve, simulator } from '../support/servers.ts'

it.each(['pass', 'case', 'start'])('records a run whose password is "%s"', async (password) => {
  const baseUrl = (await simulator()).baseUrl.replace('//', `//user:${password}@`)
  const record = await run({ baseUrl, scenarios: ['TC-10'], noWarmup: true })
  expect(outcomesOf(record)).toEqual(['pass'])
  expect(exitCodeOf(record)).toBe(0)
})

it('still hides such a secret where a server echoes it', () => {
  const redact = createRunRedactor({ apiKey: 'error', suites: [] })
  expect(redact({ outcome: 'error', message: 'the key error is wrong' })).toEqual({
    outcome: 'error',
    message: 'the key [redacted] is wrong',
  })
})

it('leaves nothing of a long key in an error that was shortened', async () => {
  const apiKey = Array.from({ length: 100 }, (_, at) => `Q${at + 100}`).join('')
  const { baseUrl } = await serve((_, response) =>
    json(response, { error: { message: `The token ${apiKey} has expired.` } }, 401),
  )
  const written = JSON.stringify(await run({ baseUrl, apiKey, scenarios: 'TC-10' }))
  expect(written).toMatch(/The token \[redacted\] … \[redacted\] has expired/)
  expect(written).not.toMatch(/Q1\d\d/)
})

it.each([
  ['--apikey=SECRET'],
  ['-k9SECRET'],
  ["--api-key it's SECRET"],
  ['—api-key=SECRET'],
  ['history', '--token=SECRET'],
])('does not print the value of the mistyped %s', async (...words) => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const { message } = await createProgram()
    .parseAsync(words, { from: 'user' })
    .catch((error) => error)
  const said = write.mock.calls.join() || message
  write.mockRestore()
  expect(said).toMatch(/unknown (option|command)/i)
  expect(said).not.toContain('SECRET')
})

it('does not print a key in a value that it refuses', () => {
  const flags = { extraBody: '{"api_key":"SECRET"' }
  expect(() => resolveSettings({ name: 'default', flags })).toThrow(/cannot be the value given/)
})
