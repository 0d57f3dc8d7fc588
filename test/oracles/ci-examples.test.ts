import { join } from 'node:path'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { condaBin } from '../live/provision.ts'
import { CI_FILES } from '../support/one-box.ts'
import { createProject, start } from '../support/project.ts'

it('has GitHub workflows that actionlint accepts', async () => {
  const workflows = Object.keys(CI_FILES).filter((name) => name.startsWith('.github'))
  expect(workflows).toHaveLength(2)
  const actionlint = join(condaBin('actionlint', 'actionlint'), 'actionlint')
  const cwd = createProject(CI_FILES).dir
  expect(await start(actionlint, workflows, { cwd }).done).toMatchObject({ code: 0, output: '' })
})

it('runs the one script on GitLab and Jenkins too, and then restores production', () => {
  const { script, after_script: after } = parse(CI_FILES['.gitlab-ci.yml']).upgrade
  expect([script.at(-1), ...after]).toEqual(['sh upgrade.sh', 'sh upgrade.sh restore'])
  expect(CI_FILES.Jenkinsfile).toMatch(/sh upgrade\.sh'.*always \{\s+sh 'sh upgrade\.sh restore'/s)
})
