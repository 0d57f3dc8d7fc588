import { expect, it, onTestFinished, vi } from 'vitest'
import { readEnvironment } from '../../src/settings/environment.ts'
import { createProject } from '../support/project.ts'

const CLEAN = 'TOOL_EVAL_MODEL=é-model\nTOOL_EVAL_SEED=7\n'

it.each([
  ['clean', CLEAN],
  ['with a byte order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  [
    'with export, quotes, comments and blank lines',
    '\n# mine\nexport TOOL_EVAL_MODEL="é-model"\n\nexport TOOL_EVAL_SEED = 7 # lucky',
  ],
  ['in UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['in big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
])('reads a .env saved %s', (_, content) => {
  const { dir } = createProject({ '.env': content }, { bare: true })
  expect(readEnvironment(dir)).toMatchObject({ TOOL_EVAL_MODEL: 'é-model', TOOL_EVAL_SEED: '7' })
})

it('never lets .env beat the real environment', () => {
  vi.stubEnv('TOOL_EVAL_SEED', '9')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { dir } = createProject({ '.env': CLEAN }, { bare: true })
  expect(readEnvironment(dir).TOOL_EVAL_SEED).toBe('9')
})

it('passes over a Python environment that is called .env', () => {
  const { dir } = createProject({ '.env/pyvenv.cfg': '' }, { bare: true })
  expect(readEnvironment(dir).PATH).toBe(process.env.PATH)
})
