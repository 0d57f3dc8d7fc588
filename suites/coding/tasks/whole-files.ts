import { asJson, withoutBlankLines } from '../end-state.ts'
import type { CodingTask } from '../task.ts'
import { camel, namesOf, snake } from '../world/names.ts'
import { joinLines } from '../world/workspace.ts'

const json = (entries: Iterable<readonly [string, unknown]>): string =>
  `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`

export const WHOLE_FILES: CodingTask[] = [
  {
    id: 'write-table',
    title: 'turns a table into a long JSON file, with no row lost',
    draw(random, by) {
      const rows = namesOf(random, by(20, 198, 260, 340, 440)).map((name) => ({
        name,
        seconds: random.int(2, 99),
        inMinutes: random.float() < by(0, 0.05, 0.3, 0.5, 0.7),
      }))
      return {
        user: 'Create config/timeouts.json from data/timeouts.csv: one object that maps each service to its timeout, as a number of seconds.',
        files: {
          'data/timeouts.csv': joinLines([
            'service,timeout',
            ...rows.map(
              ({ name, seconds, inMinutes }) => `${name},${seconds}${inMinutes ? 'm' : 's'}`,
            ),
          ]),
        },
        after: {
          'config/timeouts.json': json(
            rows.map(({ name, seconds, inMinutes }) => [name, seconds * (inMinutes ? 60 : 1)]),
          ),
        },
        normalise: asJson,
        sources: ['data/timeouts.csv'],
      }
    },
  },
  {
    id: 'write-module',
    title: 'writes out a long module with some of its functions left out',
    draw(random, by) {
      const bodies = [
        (n: number) => `return text.padEnd(${n}, '.')`,
        (n: number) => `return text.split("\\t", ${n})`,
        (n: number) => `return /^\\w{${n}}$/.test(text)`,
        (n: number) => `return \`\${text}:${n}\\n\``,
      ]
      const names = namesOf(random, by(8, 56, 80, 110, 150))
      const dropped = random.sample(names, by(2, 6, 16, 30, 50))
      const functions = names.map((name) => ({
        name,
        lines: [
          `export function ${camel(name)}(text) {`,
          `  ${random.pick(bodies)(random.int(2, 60))}`,
          '}',
          '',
        ],
      }))
      return {
        user: 'Create src/v2/format.js as a copy of src/format.js without the deprecated functions and their comments. The old file stays as it is.',
        files: {
          'src/format.js': joinLines(
            functions.flatMap(({ name, lines }) =>
              dropped.includes(name) ? ['/** @deprecated */', ...lines] : lines,
            ),
          ),
        },
        after: {
          'src/v2/format.js': joinLines(
            functions.flatMap(({ name, lines }) => (dropped.includes(name) ? [] : lines)),
          ),
        },
        normalise: withoutBlankLines,
        sources: ['src/format.js'],
      }
    },
  },
  {
    id: 'write-totals',
    title: 'adds up a long table into a new file',
    draw(random, by) {
      const names = namesOf(random, by(2, 4, 8, 16, 30))
      const rows = Array.from({ length: by(6, 20, 100, 350, 900) }, (_, at) => ({
        name: names[at] ?? random.pick(names),
        bytes: random.int(11, by(40, 99, 999, 9999, 99_999)),
        kind: at < names.length ? 'added' : random.pick(['added', 'added', 'removed', 'moved']),
      }))
      const sign: Record<string, number> = { added: 1, removed: -1 }
      const totals = new Map<string, number>()
      for (const { name, bytes, kind } of rows)
        totals.set(name, (totals.get(name) ?? 0) + bytes * (sign[kind] ?? 0))
      return {
        user: 'Create reports/growth.json from reports/changes.csv: one object that maps each bundle to its bytes added less its bytes removed. Moved bytes do not count.',
        files: {
          'reports/changes.csv': joinLines([
            'bundle,change,bytes',
            ...random.shuffle(rows).map(({ name, kind, bytes }) => `${name},${kind},${bytes}`),
          ]),
        },
        after: { 'reports/growth.json': json(totals) },
        normalise: asJson,
        sources: ['reports/changes.csv'],
      }
    },
  },
  {
    id: 'write-order',
    title: 'works out a build order from a dependency graph',
    draw(random, by) {
      const names = namesOf(random, by(5, 10, 35, 100, 260))
      const needs = new Map(
        names.map((name, at) => [
          name,
          random.sample(names.slice(0, at), Math.min(at, random.int(1, 3))),
        ]),
      )
      const sorted = names.toSorted()
      const built = new Set<string>()
      for (const _ of names) {
        built.add(
          sorted.find(
            (name) => !built.has(name) && needs.get(name)?.every((need) => built.has(need)),
          ) ?? '',
        )
      }
      return {
        user: 'Each line of build/graph.txt names a package and then those that it needs. Create build/order.txt with one package a line. At each step take the alphabetically first package whose needs are all listed already.',
        files: {
          'build/graph.txt': joinLines(
            random.shuffle([...needs]).map(([name, list]) => `${name}: ${list.join(' ')}`.trim()),
          ),
        },
        after: { 'build/order.txt': joinLines([...built]) },
        normalise: withoutBlankLines,
        sources: ['build/graph.txt'],
      }
    },
  },
  {
    id: 'write-schema',
    title: 'follows a series of migrations to the schema that they leave',
    draw(random, by) {
      const pool = namesOf(random, by(6, 10, 20, 40, 70)).map(snake)
      const columns = new Map<string, string>()
      const statements = Array.from({ length: by(6, 18, 80, 300, 800) }, () => {
        const free = pool.filter((name) => !columns.has(name))
        const type = `varchar(${random.int(10, 250)})`
        const roll = random.float()
        if (columns.size < pool.length * 0.4 || (roll < 0.1 && free.length > 1)) {
          const name = random.pick(free)
          columns.set(name, type)
          return `ADD ${name} ${type}`
        }
        const [name, held] = random.pick([...columns])
        columns.delete(name)
        if (roll < 0.15) return `DROP ${name}`
        const next = roll < 0.22 ? name : random.pick(free)
        columns.set(next, next === name ? type : held)
        return next === name ? `ALTER ${name} TYPE ${type}` : `RENAME ${name} TO ${next}`
      })
      return {
        user: 'The table t starts with no columns. Create db/schema.json: one object that maps each column that it has after db/migrations.sql to its type, as written there.',
        files: {
          'db/migrations.sql': joinLines(statements.map((text) => `ALTER TABLE t ${text};`)),
        },
        after: { 'db/schema.json': json(columns) },
        normalise: asJson,
        sources: ['db/migrations.sql'],
      }
    },
  },
]
