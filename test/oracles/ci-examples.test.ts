import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { condaBin } from '../live/provision.ts'
import { createProject, ROOT, start } from '../support/project.ts'
import { run } from '../support/run.ts'
import { simulator } from '../support/servers.ts'

const page = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8')
const blocks = [...page.matchAll(/^```(?:yaml|groovy)\n(?:#|\/\/) (\S+)\n(.*?)^```/gms)]
const files = Object.fromEntries(blocks.map(([, name, text]) => [name, text]))

it('has GitHub workflows that actionlint accepts', async () => {
  const workflows = Object.keys(files).filter((name) => name.startsWith('.github'))
  expect(workflows).toHaveLength(2)
  const actionlint = join(condaBin('actionlint', 'actionlint'), 'actionlint')
  const cwd = createProject(files).dir
  expect(await start(actionlint, workflows, { cwd }).done).toMatchObject({ code: 0, output: '' })
})

it('has one gate command for all three systems, which passes a sound server', async () => {
  const scripts = [
    ...parse(files['.github/workflows/gate.yml']).jobs.gate.steps.map((step) => step.run ?? ''),
    ...parse(files['.gitlab-ci.yml']).gate.script,
    ...files.Jenkinsfile.split("'''"),
  ]
  const commands = scripts
    .filter((script) => script.includes('npx tool-eval'))
    .map((script) => script.replace(/[\\\s]+/g, ' ').trim())
  expect(commands).toEqual(Array(3).fill(commands[0]))

  const { baseUrl } = await simulator()
  const project = createProject()
  const baseline = join(project.dir, 'baselines/qwen.json')
  await run({ baseUrl, preset: 'upgrade', baseline, update: true })
  const command = commands[0].replace('http://localhost:8888', baseUrl)
  const { code, stdout } = await project.shell(`docker() { echo sha256:1f2e; }; ${command}`)
  expect(stdout).toContain('label image: none → sha256:1f2e')
  expect(project.read('reports/junit.xml')).toContain('<property name="gate" value="pass"/>')
  expect(code).toBe(0)
})
