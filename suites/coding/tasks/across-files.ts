import { posix } from 'node:path'
import { expectLastValues } from '../end-state.ts'
import { DONE, solutionOf } from '../solve.ts'
import type { CodingTask, DrawnTask } from '../task.ts'
import { grep, shell } from '../tools.ts'
import { camel, constant, namesOf } from '../world/names.ts'
import { type Files, joinLines } from '../world/workspace.ts'

const FOLDERS = ['src', 'src/jobs', 'src/jobs/nightly', 'src/api', 'src/core']

/** `render` gives each file's lines before the change and after it. */
function manyFiles(render: (isAfter: boolean) => [path: string, lines: string[]][]) {
  const [files = {}, all = {}] = [false, true].map(
    (isAfter): Files =>
      Object.fromEntries(render(isAfter).map(([path, lines]) => [path, joinLines(lines)])),
  )
  const after = Object.fromEntries(
    Object.entries(all).filter(([path, text]) => text !== files[path]),
  )
  return { files, after }
}

function importPath(from: string, to: string): string {
  return posix.relative(posix.dirname(from), to).replace(/^(?!\.)/, './')
}

function foundBy(pattern: string, job: DrawnTask): DrawnTask {
  return { ...job, solution: () => solutionOf(job, [grep.call({ pattern })]) }
}

export const ACROSS_FILES: CodingTask[] = [
  {
    id: 'rename-function',
    title: 'renames a function wherever it is used, and nothing that shares its name',
    draw(random, by) {
      const [stem = '', ...names] = namesOf(random, by(3, 7, 15, 33, 70))
      const [old, renamed] = [camel(`load-${stem}`), camel(`fetch-${stem}`)]
      const users = names.map((name, at) => ({
        path: `${random.pick(FOLDERS)}/${name}.js`,
        form: at % 5,
      }))
      return foundBy(old, {
        user: `Rename the function ${old} that src/core/store.js exports to ${renamed}, along with every reference to it. Add no aliases.`,
        ...manyFiles((isAfter) => {
          const name = isAfter ? renamed : old
          return [
            [
              'src/core/store.js',
              [
                `export const ${name} = (id) => db.get(id)`,
                `export const ${old}s = (ids) => ids.map(${name})`,
              ],
            ],
            ['src/core/legacy.js', [`export const ${old} = (id) => archive.get(id)`]],
            ...users.map(({ path, form }): [string, string[]] => {
              const from = (file: string): string =>
                `from '${importPath(path, `src/core/${file}.js`)}'`
              const forms = [
                [`import { ${name} } ${from('store')}`, `export default (id) => ${name}(id)`],
                [
                  `import { ${old}s, ${name} } ${from('store')}`,
                  `export default (ids) => [${name}(ids[0]), ${old}s(ids)]`,
                ],
                [`import { ${old} } ${from('legacy')}`, `export default (id) => ${old}(id)`],
                [
                  `import { ${name} as load } ${from('store')}`,
                  `export default (id) => load(id) ?? remote.${old}(id)`,
                ],
                [
                  `import * as old ${from('store')}`,
                  `import * as store ${from('legacy')}`,
                  `export default (id) => store.${old}(id) ?? old.${name}(id)`,
                ],
              ]
              return [path, forms[form] ?? []]
            }),
          ]
        }),
      })
    },
  },
  {
    id: 'move-module',
    title: 'moves a module and corrects the relative imports',
    draw(random, by) {
      const [moved = '', ...names] = namesOf(random, by(3, 6, 14, 30, 64))
      const [from, to, twin] = [
        `src/core/${moved}.js`,
        `src/jobs/shared/${moved}.js`,
        `src/api/${moved}.js`,
      ]
      const users = names.map((name, at) => ({
        path: `${random.pick(FOLDERS)}/${name}.js`,
        isTwin: at % 3 === 2,
      }))
      const own = (path: string): string[] => [
        `import { now } from '${importPath(path, 'src/core/clock.js')}'`,
        `export const ${camel(moved)} = () => now()`,
      ]
      const { files, after } = manyFiles((isAfter) => [
        [isAfter ? to : from, own(isAfter ? to : from)],
        [twin, [`export const ${camel(moved)} = () => null`]],
        ['src/core/clock.js', ['export const now = () => Date.now()']],
        ...users.map(({ path, isTwin }): [string, string[]] => [
          path,
          [
            `import { ${camel(moved)} } from '${importPath(path, isTwin ? twin : isAfter ? to : from)}'`,
            `export default ${camel(moved)}`,
          ],
        ]),
      ])
      return foundBy(camel(moved), {
        user: `Move ${from} to ${to}, and keep all imports working, each by its shortest relative path.`,
        files,
        after: { ...after, [from]: null },
      })
    },
  },
  {
    id: 'swap-arguments',
    title: 'swaps two parameters at every call, nested ones included',
    draw(random, by) {
      const [stem = '', ...names] = namesOf(random, by(2, 4, 8, 15, 28))
      const name = camel(`merge-${stem}`)
      const leaves = ['a', 'b.c', "'x, y'", 'pick(a, b)', '[b, a]', "')'", '{ a, b }']
      const expression = (depth: number, isCall = false): [string, string] => {
        if (!isCall && (depth === 0 || random.float() < 0.25)) {
          const leaf = random.pick(leaves)
          return [leaf, leaf]
        }
        const [left, right] = [expression(depth - 1), expression(depth - 1)]
        const callee = isCall || random.float() < 0.7 ? name : `${name}All`
        const swapped = callee === name ? [right[1], left[1]] : [left[1], right[1]]
        return [`${callee}(${left[0]}, ${right[0]})`, `${callee}(${swapped.join(', ')})`]
      }
      const users = names.map((file) => ({
        path: `src/${file}.js`,
        call: expression(by(1, 2, 3, 4, 5), true),
      }))
      return foundBy(name, {
        user: `Change ${name}(base, extra) in src/merge.js to take (extra, base), and update every call so that nothing behaves differently.`,
        ...manyFiles((isAfter) => [
          [
            'src/merge.js',
            [
              `export const ${name} = (${isAfter ? 'extra, base' : 'base, extra'}) => [base, extra]`,
              `export const ${name}All = (...parts) => parts`,
            ],
          ],
          ...users.map(({ path, call }): [string, string[]] => [
            path,
            [
              `import { ${name}, ${name}All } from './merge.js'`,
              `export default (a, b, pick) => ${call[isAfter ? 1 : 0]}`,
            ],
          ]),
        ]),
      })
    },
  },
  {
    id: 'remove-unused',
    title: 'removes the modules that nothing reaches',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 30, 80, 200))
      const dead = names.splice(0, by(1, 3, 10, 28, 70))
      const live = ['main', ...names]
      const lines = new Map([...live, ...dead].map((name): [string, string[]] => [name, []]))
      const link = (from: string, to: string, start = ''): void => {
        if (from !== to) lines.get(from)?.push(`${start}import './${to}.js'`)
      }
      for (const [at, name] of names.entries())
        link(random.pick(live.slice(Math.max(0, at - 5), at + 1)), name)
      for (const name of dead) {
        link(random.pick(dead), name)
        link(name, random.pick(names))
        if (random.float() < 0.4) link(random.pick(live), name, '// ')
      }
      const pathOf = (name: string): string => `src/plugins/${name}.js`
      const job = {
        user: 'Delete the files in src/plugins that src/plugins/main.js does not load, directly or through others.',
        files: Object.fromEntries(
          [...lines].map(([name, own]) => [
            pathOf(name),
            joinLines([...own, 'register(import.meta.url)']),
          ]),
        ),
        after: Object.fromEntries(dead.map((name) => [pathOf(name), null])),
        sources: [pathOf('main')],
      }
      return {
        ...job,
        solution: () => [
          grep.call({ pattern: 'import ', path: 'src/plugins' }),
          shell.call({ command: `rm ${dead.map(pathOf).join(' ')}` }),
          DONE,
        ],
      }
    },
  },
  {
    id: 'trace-constant',
    title: 'works out a constant that is defined across files',
    draw(random, by) {
      const names = namesOf(random, by(3, 6, 24, 80, 220)).map(constant)
      const parts = ['base', 'pool', 'queue', 'retry'].slice(0, by(2, 3, 4, 4, 4))
      const modulus = by(97, 997, 997, 9973, 99_991)
      const values: number[] = []
      const sources = names.map((name, at) => {
        const [factor, other] = [
          random.int(2, by(3, 5, 9, 40, 900)),
          random.int(0, Math.max(0, at - 2)),
        ]
        const start = random.int(20, 90)
        values.push(
          at === 0 ? start : ((values[at - 1] ?? 0) * factor + (values[other] ?? 0)) % modulus,
        )
        return `export const ${name} = ${at === 0 ? start : `(${names[at - 1]} * ${factor} + ${names[other]}) % ${modulus}`}`
      })
      const size = Math.ceil(names.length / parts.length)
      const files = parts.map((part, at) => {
        const own = sources.slice(at * size, (at + 1) * size)
        const imports = parts.slice(0, at).flatMap((earlier, index) => {
          const used = names
            .slice(index * size, (index + 1) * size)
            .filter((name) => own.some((line) => line.includes(name)))
          return used.length > 0 ? `import { ${used.join(', ')} } from './${earlier}.js'` : []
        })
        return [`src/tuning/${part}.js`, joinLines([...imports, ...own])]
      })
      const answer = String(values.at(-1))
      return {
        user: `What is the value of ${names.at(-1)} in src/tuning? End your reply with a line that holds only the number.`,
        files: Object.fromEntries(files),
        sources: ['src/tuning/base.js'],
        check: (trace) => expectLastValues(trace, /\b\d+\b/g, [answer]),
        solution: () => [grep.call({ pattern: 'export', path: 'src/tuning' }), answer],
      }
    },
  },
]
