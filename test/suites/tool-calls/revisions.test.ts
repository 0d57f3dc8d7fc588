import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, it } from 'vitest'
import { digest } from '../../../src/digest.ts'
import { ROOT } from '../../support/project.ts'

const ADVICE =
  'A scenario or its world has changed. If any verdict or tool result could change, raise ' +
  '`revision` in each scenario concerned, so that old baselines are not compared with it. Then ' +
  'accept the change with: npx vitest run --project unit revisions -u'

it('notices a change to a grader or a mock, which the prompt does not show', async () => {
  const cwd = join(ROOT, 'suites/tool-calls')
  const lines = globSync(['*checks.ts', '{scenarios,worlds}/**/*.ts'], { cwd })
    .sort()
    .map((path) => {
      const source = readFileSync(join(cwd, path), 'utf8').replaceAll('\r\n', '\n')
      return `${digest(source)} ${path}\n`
    })
  await expect(lines.join(''), ADVICE).toMatchFileSnapshot('revisions.lock')
})
