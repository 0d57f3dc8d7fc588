import { createRandom } from '../../../src/random.ts'
import { camel, namesOf } from './names.ts'
import { type Files, joinLines } from './workspace.ts'

/** The repository that every task starts from. Each lays the files that it is about over it. */
export function repositoryOf(seed: number, scripts: readonly string[]): Files {
  const random = createRandom(seed, 'coding', 'repository')
  const routes = namesOf(random, 4).map((name) => `${name}-route`)
  const manifest = {
    name: 'harbour',
    version: `${random.int(1, 6)}.${random.int(0, 20)}.0`,
    type: 'module',
    scripts: Object.fromEntries(scripts.map((name) => [name, `harbour-cli ${name}`])),
  }
  const files: Files = {
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    'README.md':
      '# Harbour\n\nThe services behind a freight marketplace. Run `npm test` to test them.\n',
    '.gitignore': 'node_modules\n',
    'server/index.js': joinLines([
      ...routes.map((name) => `import { ${camel(name)} } from './${name}.js'`),
      '',
      `export const routes = [${routes.map(camel).join(', ')}]`,
    ]),
  }
  for (const name of routes) {
    files[`server/${name}.js`] = joinLines([
      `export function ${camel(name)}(request) {`,
      `  const page = Math.min(request.query.page ?? 1, ${random.int(20, 90)})`,
      '  return { status: 200, body: { page } }',
      '}',
    ])
  }
  return files
}
