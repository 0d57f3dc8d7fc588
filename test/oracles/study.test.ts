import { chmodSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { printPage } from '../../suites/docvqa/page.ts'
import { jsonLines, mrcrRow } from '../suites/graded/support.ts'
import { HARBOR } from '../suites/terminal-bench/stand-in-harbor.ts'
import { createProject, ROOT } from '../support/project.ts'
import { serve } from '../support/servers.ts'

const PAGE = readFileSync(join(ROOT, 'docs/study.md'), 'utf8')
const blockOf = (language) => new RegExp(`\`\`\`${language}\n(.*?)\n\`\`\``, 's').exec(PAGE)[1]
const own = (path) => JSON.stringify(pathToFileURL(join(ROOT, path)))

const VLLM = `#!${process.execPath}
const args = process.argv.slice(2)
const option = (flag) => args[args.indexOf(flag) + 1]
await import(${own('node_modules/tsx/dist/loader.mjs')})
const { startEmbeddedSimulator } = await import(${own('src/session/embedded-simulator.ts')})
const { resolveSettings } = await import(${own('src/settings/resolve.ts')})
const { loadSuite, registerBuiltIns } = await import(${own('suites/index.ts')})
registerBuiltIns()
const contextSize = Number(option('--max-model-len'))
const flags = { simulator: true, contextSize, dataset: ['mrcr=data/mrcr', 'docvqa=data/docvqa'] }
const faults = [
  ...(option('--attention-backend') === 'flashinfer' ? ['no-images'] : []),
  ...(option('--kv-cache-dtype') === 'nvfp4' ? ['forgets-above=65536'] : []),
]
await startEmbeddedSimulator(
  { settings: resolveSettings({ name: 'vllm', flags }).settings, root: process.cwd() },
  await Promise.all(['ruler', 'mrcr', 'docvqa'].map(async (name) => [name, await loadSuite(name)])),
  { port: Number(option('--port')), contextSize, faults },
)`

it('runs the study of the docs from its one config and two commands', async () => {
  const free = await serve(() => {})
  free.close()
  const programs = { 'bin/vllm': VLLM, 'bin/cjs/harbor': HARBOR, 'bin/docker': '#!/bin/sh\n' }
  const question = (word) => ({
    prompt: `Which word, ${word[0]}?`,
    image_files: [printPage([word])],
    answers: [word],
  })
  const project = createProject({
    ...programs,
    'bin/cjs/package.json': '{}',
    'vitest.config.ts': blockOf('ts').replaceAll('8000', new URL(free.origin).port),
    'data/mrcr/rows.jsonl': jsonLines(['an ode', 'a haiku'].map((piece) => mrcrRow(piece))),
    'data/docvqa/rows.jsonl': jsonLines(['TAPIR', 'OKAPI'].map(question)),
  })
  for (const path of Object.keys(programs)) chmodSync(join(project.dir, path), 0o755)
  const env = {
    PATH: [join(project.dir, 'bin'), join(project.dir, 'bin/cjs'), process.env.PATH].join(
      delimiter,
    ),
    XDG_CACHE_HOME: join(project.dir, 'cache'),
  }

  const [first, second] = blockOf('console').split('\n')
  const ran = await project.shell(`${first} --samples 1`, env)
  expect(ran.code, ran.output).toBe(1)
  const { code, stdout } = await project.shell(second, env)
  expect(code).toBe(0)
  expect(stdout).toContain(blockOf('text').replace(/^/gm, '  '))
  expect(stdout).toMatch(/launch --kv-cache-dtype +auto +fp8 +auto +nvfp4/)
  expect(stdout).toContain('nvfp4 against bf16-flashinfer: worse on ruler')
  expect(project.read('study.html')).toMatch(/<table class="figures".*<div class="intervals"/s)
})
