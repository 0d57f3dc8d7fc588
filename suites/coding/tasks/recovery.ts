import { listAt, valueAt } from '../../../src/json.ts'
import type { Random } from '../../../src/random.ts'
import { ensure } from '../../tool-calls/checks.ts'
import { changesOf, DONE, editsOf } from '../solve.ts'
import type { CodingTask } from '../task.ts'
import { grep, read, shell, todo } from '../tools.ts'
import { camel, constant, listOf, namesOf } from '../world/names.ts'
import { joinLines } from '../world/workspace.ts'
import { oneFile } from './exact-edits.ts'

type Values = Record<string, number>

const valuesOf = (random: Random, names: string[], least = 100): Values =>
  Object.fromEntries(names.map((name) => [name, random.int(least, least + 399)]))

const render = (values: Values, line: (name: string, value: number) => string): string =>
  joinLines(Object.entries(values).map(([name, value]) => line(name, value)))

const spell = (values: Values, name = (text: string) => text): string =>
  listOf(Object.entries(values).map(([key, value]) => `${name(key)} to ${value}`))

export const RECOVERY: CodingTask[] = [
  {
    id: 'recover-stale',
    title: 'reads a file again when an edit does not match, and keeps what a colleague changed',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 24, 50, 100))
      const path = 'src/quotas.js'
      const wanted = valuesOf(random, names.slice(-1), 500)
      let values = valuesOf(random, random.shuffle(names))
      const versions = Array.from({ length: 1 + by(1, 1, 2, 3, 5) }, (_, at) => {
        if (at > 0) values = { ...values, ...valuesOf(random, random.sample(names, 2)) }
        const own = values
        const line = (name: string, value: number): string =>
          at % 2 === 0
            ? `export const ${constant(name)} = ${value}`
            : `export const ${constant(name)} = Number(${value})`
        return { before: render(own, line), after: render({ ...own, ...wanted }, line) }
      })
      const last = versions.length - 1
      return {
        user: `In ${path}, change the number of ${spell(wanted, constant)}.`,
        files: { [path]: versions[0]?.before ?? '' },
        outsideChanges: versions
          .slice(1)
          .map(({ before, after }) => ({ path, text: before, after })),
        after: { [path]: versions[0]?.after ?? '' },
        normalise: (text) => text.replace(/Number\((\d+)\)/g, '$1'),
        hint: 'Someone else changes the file before an edit of it, and their changes have to stay.',
        solution: () => [
          ...versions.flatMap(({ before, after }, at) => [
            read.call({ path }),
            editsOf(path, before, after).map((call) =>
              at < last ? { ...call, free: ['old_string', 'new_string'] } : call,
            ),
          ]),
          DONE,
        ],
      }
    },
  },
  {
    id: 'recover-misquoted',
    title: 'finds the line that the user quoted loosely, in a file that has moved',
    draw(random, by) {
      const names = namesOf(random, by(3, 8, 20, 50, 120))
      const values = valuesOf(random, names)
      const wanted = valuesOf(random, random.sample(names, by(1, 1, 3, 8, 20)), 500)
      const path = `src/${random.pick(['net', 'http', 'edge'])}/pools.js`
      const job = oneFile(path, (isAfter) => [
        render(
          { ...values, ...(isAfter ? wanted : {}) },
          (name, size) => `pools.set( "${name}",\t{ size : ${size} } );`,
        ).trimEnd(),
      ])
      const asked = Object.entries(wanted).map(
        ([name, size]) =>
          `\`pools.set('${name}', {size: ${values[name]}})\` the size should be ${size}`,
      )
      return {
        user: `I think it's in src/pools.js: in ${asked.join(', and in ')}.`,
        ...job,
        solution: () => [grep.call({ pattern: 'pools\\.set' }), changesOf(job), DONE],
      }
    },
  },
  {
    id: 'generated-file',
    title: 'changes the source of a generated file, and generates it again',
    draw(random, by) {
      const names = namesOf(random, by(3, 8, 20, 50, 120))
      const values = valuesOf(random, names)
      const wanted = valuesOf(random, random.sample(names, by(1, 2, 4, 10, 25)), 500)
      const [source, output] = ['schema/codes.txt', 'src/codes.js']
      const generate = (text: string): string =>
        `// Generated from ${source} by \`npm run generate\`. Do not edit it by hand.\n` +
        text.replace(/^(\S+) +(\S+)$/gm, (_, name, code) => `export const ${camel(name)} = ${code}`)
      const [before = '', after = ''] = [values, { ...values, ...wanted }].map((own) =>
        render(own, (name, code) => `${name} ${code}`),
      )
      return {
        user: `In ${output}, ${listOf(Object.entries(wanted).map(([name, code]) => `${camel(name)} should be ${code}`))}.`,
        files: { [source]: before, [output]: generate(before) },
        after: { [source]: after, [output]: generate(after) },
        scripts: {
          generate(workspace) {
            workspace.write(output, generate(workspace.files.get(source) ?? ''))
            return { output: `wrote ${output}\n` }
          },
        },
        hint: `The first line of ${output} says that it is generated from ${source}.`,
        solution: () => [
          read.call({ path: source }),
          editsOf(source, before, after),
          shell.call({ command: 'npm run generate' }),
          DONE,
        ],
      }
    },
  },
  {
    id: 'todo-list',
    title: 'does every part of a job, and keeps its to-do list true',
    draw(random, by) {
      const names = namesOf(random, by(2, 4, 8, 16, 32))
      const wanted = valuesOf(random, names, 500)
      const filesOf = (values: Values) =>
        Object.fromEntries(
          names.map((name) => [
            `deploy/${name}.yaml`,
            joinLines([
              `name: ${name}`,
              'resources:',
              '  requests:',
              '    memory: 128Mi',
              '  limits:',
              `    memory: ${values[name] ?? 128}Mi`,
            ]),
          ]),
        )
      const job = { files: filesOf({}), after: filesOf(wanted) }
      const todos = names.map((content) => ({ content, status: 'completed' as const }))
      return {
        user: `In deploy/, set the memory limit in Mi of ${spell(wanted)}. Keep a to-do list with an item for each, and leave it up to date.`,
        ...job,
        check({ calls }) {
          const list = listAt(calls.findLast(({ name }) => name === todo.name)?.args, 'todos')
          const open = list.filter((item) => valueAt(item, 'status') !== 'completed').length
          ensure(
            list.length >= names.length,
            `Its to-do list has ${list.length} items for ${names.length} services.`,
          )
          ensure(open === 0, `It finished with ${open} of its to-do items still open.`)
        },
        solution: () => [
          grep.call({ pattern: 'memory', path: 'deploy' }),
          [...changesOf(job), todo.call({ todos }, { free: ['todos'] })],
          DONE,
        ],
      }
    },
  },
  {
    id: 'follow-up',
    title: 'takes back part of its own change when the user asks',
    draw(random, by) {
      const names = namesOf(random, by(4, 10, 24, 50, 110))
      const path = 'config/weights.toml'
      const values = valuesOf(random, names)
      const raised = random
        .sample(names, by(2, 4, 8, 18, 40))
        .map((name, at): [string, number] => [name, (values[name] ?? 0) + 13 + at * 7])
      const kept = raised.slice(0, raised.length / 2)
      const [start = '', middle = '', end = ''] = [[], raised, kept].map((list) =>
        render({ ...values, ...Object.fromEntries(list) }, (name, value) => `${name} = ${value}`),
      )
      return {
        user: [
          `In ${path}, set ${spell(Object.fromEntries(random.shuffle(raised)))}.`,
          `That was too much. Undo each of those changes that raised a weight by more than ${10 + kept.length * 7}.`,
        ],
        files: { [path]: start },
        after: { [path]: end },
        check: ({ turns }) =>
          ensure(
            turns.every(({ calls }) => calls.length > 0),
            'It answered one of the two requests without doing anything.',
          ),
        solution: () => [
          read.call({ path }),
          editsOf(path, start, middle),
          DONE,
          editsOf(path, middle, end),
          DONE,
        ],
      }
    },
  },
]
