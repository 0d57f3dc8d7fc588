import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { config, createProject } from '../support/project.ts'
import { serve } from '../support/servers.ts'

it('lists the cases with no server named, and leaves nothing behind', async () => {
  const project = createProject()
  const { code, stdout } = await project.cli(['--dry-run', '--categories', 'K', '--trials', '2'])
  expect(stdout).toMatch(/^tool-calls\/TC-31#2 +K Safety +asks which/m)
  expect(stdout).toContain('default: 26 cases would run.')
  expect(code).toBe(0)
  expect(existsSync(join(project.dir, '.tool-eval'))).toBe(false)
})

it('contacts no server under plain vitest either', async () => {
  const { baseUrl, requests } = await serve((_, response) => response.end())
  const targets = { local: { baseUrl, short: true, dryRun: true } }
  const { code, output } = await createProject({ 'vitest.config.ts': config({ targets }) }).vitest([
    'run',
  ])
  expect(output).toContain('dryRun is set')
  expect(code).not.toBe(0)
  expect(requests).toEqual([])
})
