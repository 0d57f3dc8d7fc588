import { readFileSync } from 'node:fs'
import { dirname, join, normalize } from 'node:path/posix'
import { globSync } from 'tinyglobby'
import { expect, it } from 'vitest'
import { groupBy } from '../src/group-by.ts'
import { SUITE_NAMES } from '../suites/index.ts'
import { ROOT } from './support/project.ts'

/** From the top down. Whatever is not named here is the base. */
const LAYERS = [
  /^(src\/(plugin|cli)\/|src\/main-entry\.ts|reporters\/index\.ts)/,
  /^src\/(session|repro|bisect)\//,
  /^(suites|reporters)\//,
  /^src\/index\.ts|^src\/(agents|plan|scenario|dictation|matchers|pressure|isolate|shrink|record|gate|evidence|compare|probabilities|load|speed|simulator)\//,
  /^src\/run\//,
  /^src\/(client|server)\//,
  /./,
]

const depthOf = (path) => LAYERS.findIndex((layer) => layer.test(path))

const imports = globSync(['{src,suites,reporters}/**/*.ts'], { cwd: ROOT }).flatMap((file) => {
  const source = readFileSync(join(ROOT, file), 'utf8')
  const specifiers = source.matchAll(/(?:from |import ?\(?)'(\.[^']+\.ts)'/g)
  return [...specifiers].map(([words, path]) => ({
    file,
    // A suite's definition loads its code on demand, and that code needs the definition's types.
    isLazy: words.startsWith('import(') && file.endsWith('/definition.ts'),
    imported: normalize(join(dirname(file), path)),
  }))
})

it('has imports point down the layers, never up', () => {
  expect(imports.length).toBeGreaterThan(100)
  expect(imports.filter(({ file, imported }) => depthOf(imported) < depthOf(file))).toEqual([])
})

it('leaves it to the front doors to wire suites, reporters and the simulator together', () => {
  const partOf = (path) => /^(suites|reporters|src\/simulator)\//.exec(path)?.[1]
  const crossing = imports.filter(
    ({ file, imported }) =>
      depthOf(file) > 1 && partOf(imported) && partOf(imported) !== partOf(file),
  )
  expect(crossing).toEqual([])
})

it('has no two folders import each other', () => {
  const pairs = new Set(
    imports
      .map(({ file, imported }) => [dirname(file), dirname(imported)])
      // The files directly in src are single modules, and a folder is one with its own subfolders.
      .filter((pair) => !pair.includes('src'))
      .filter(([from, to]) => !`${from}/`.startsWith(`${to}/`) && !to.startsWith(`${from}/`))
      .map((pair) => pair.join(' and ')),
  )
  const mutual = [...pairs].filter((pair) => pairs.has(pair.split(' and ').reverse().join(' and ')))
  expect(mutual).toEqual([])
})

it('has no circle of imports, not even of types', () => {
  const importsOf = groupBy(
    imports.filter(({ isLazy }) => !isLazy),
    ({ file }) => file,
  )
  const seen = new Set()
  const circlesFrom = (file, path = []) => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(' > ')]
    if (seen.has(file)) return []
    seen.add(file)
    return (importsOf.get(file) ?? []).flatMap(({ imported }) =>
      circlesFrom(imported, [...path, file]),
    )
  }
  expect([...importsOf.keys()].flatMap((file) => circlesFrom(file))).toEqual([])
})

it('has reporters read no metric by name', () => {
  const byName = /\bmetrics(\.(?!map\b|ts')\w|\['|: \{)|\.metric\(['`]|' in metrics/
  const reading = globSync(['reporters/**/*.ts'], { cwd: ROOT }).filter((file) =>
    byName.test(readFileSync(join(ROOT, file), 'utf8')),
  )
  expect(reading).toEqual([])
})

it("has no suite's name below the front doors", () => {
  const names = SUITE_NAMES.join('|')
  // As a value or the start of a case id. Some names are plain words too, which prose may use.
  const named = new RegExp(`['"\`](${names})['"\`/]|suites/(${names})/`)
  const naming = globSync(['{src,reporters}/**/*.ts'], { cwd: ROOT })
    .filter((file) => depthOf(file) > 0)
    .filter((file) => named.test(readFileSync(join(ROOT, file), 'utf8')))
  expect(naming).toEqual([])
})
