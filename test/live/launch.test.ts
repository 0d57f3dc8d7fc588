import { expect, it } from 'vitest'
import { sum } from '../../src/stats/summary.ts'
import { shellCommand } from '../../src/text/shell.ts'
import { config, createProject } from '../support/project.ts'
import { freePort, llamaCommand } from './llama-server.ts'

const PASSAGE =
  'The ferry leaves the north pier at nine, calls at two islands, and is back before the tide turns.'

it('launches two llama-server configurations in turn, and reads acceptance as the server logs it', async () => {
  const port = await freePort()
  const launch = (...args) => shellCommand(llamaCommand(port, { args: ['-t', '1', ...args] }))
  const ngram = ['--spec-type', 'ngram-simple', '--spec-ngram-simple-size-n', '2']
  const project = createProject({
    'prompts.jsonl': JSON.stringify({ prompt: `Repeat this text twice: ${PASSAGE} ${PASSAGE}` }),
    'vitest.config.ts': config({
      defaults: {
        perfOnly: true,
        dataset: 'prompts.jsonl',
        tg: [40],
        numPrompts: 2,
        noWarmup: true,
      },
      targets: {
        plain: { launch: launch() },
        ngram: { launch: launch(...ngram, '--spec-ngram-simple-size-m', '8') },
      },
    }),
  })
  const { code, records, output } = await project.cli(['--json'])

  expect(code, output).toBe(0)
  const [plain, speculating] = ['plain', 'ngram'].map((name) =>
    records.find(({ target }) => target === name),
  )
  for (const { launch, server, cases } of [plain, speculating]) {
    expect(server.engine).toBe('llama.cpp')
    expect(launch.loadTimeMs).toBeGreaterThan(0)
    expect(cases[0].metrics.completed).toBe(2)
  }
  expect(plain.cases[0].metrics.spec_decode_acceptance_rate).toBeNull()

  const log = project.read(`.tool-eval/${speculating.id}/server.log`)
  const logged = [...log.matchAll(/\(\s*(\d+) accepted \/\s*(\d+) generated\)/g)]
  const [accepted, drafted] = [1, 2].map((at) => sum(logged.map((match) => Number(match[at]))))
  expect(accepted).toBeGreaterThan(0)
  expect(speculating.cases[0].metrics).toMatchObject({
    spec_decode_accepted_tokens: accepted,
    spec_decode_draft_tokens: drafted,
    spec_decode_acceptance_rate: expect.closeTo((100 * accepted) / drafted, 3),
  })
  await expect(fetch(`http://127.0.0.1:${port}/health`)).rejects.toThrow()
})
