import { expect, it } from 'vitest'
import { createProject } from '../support/project.ts'

it('finishes a run, with its own exit code, when nobody reads its output', {
  tags: 'slow',
}, async () => {
  const project = createProject({}, { bare: true })
  const { child, done } = project.startCli(['--simulator', '--scenarios', 'TC-10'])
  child.stdout.destroy()
  expect(await done).toMatchObject({ code: 0, stderr: '' })
  expect(JSON.parse(project.read(`${project.runs()[0]}/record.json`)).status).toBe('complete')
})
