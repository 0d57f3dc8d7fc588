import { readFileSync, renameSync, statSync, symlinkSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { openRunAt } from '../../src/cli/results/open-run-at.ts'
import { readText } from '../../src/files/read-text.ts'
import { compileJsonSchema } from '../../src/json-schema.ts'
import { writeRecord } from '../../src/run/run-folder.ts'
import { logFile } from '../support/agent-log.ts'
import { run } from '../support/run.ts'

function file(name, content) {
  const path = logFile(content)
  renameSync(path, join(dirname(path), name))
  return join(dirname(path), name)
}
const refusal = (message) => ({ name: 'UsageError', message: expect.stringMatching(message) })
const deep = (open, close) => open.repeat(100_000) + close.repeat(100_000)

it.each([
  ['replay', 'a.jsonl', `\n{"messages": ${deep('[', ']')}}`, /a.jsonl:2: .*nested over 200/],
  ['replay', 'a.json', deep('[', ']'), /a.json:1: .*nested over 200/],
  ['dataset', 'a.jsonl', `{"question": ${deep('[', ']')}}`, /a.jsonl:1: .*nested over 200/],
  ['include', 'a.eval.yaml', 'id: a\ntools: &all\n  - *all\n', /yaml:3: \*all stands inside/],
  [
    'include',
    'a.eval.yaml',
    'scenarios:\n  - { id: a, user: Hi, expect: { calls: [t] } }\ntools:\n  - { name: t, parameters: { properties: { a: { $ref: "#/properties/a" } } } }\n',
    /yaml:4: .*\$ref that leads only to itself/,
  ],
])('refuses --%s %s that never ends, by its line (%#)', async (flag, name, content, message) => {
  const suites = flag === 'dataset' ? { suites: ['gsm8k'] } : {}
  const flags = { simulator: true, ...suites, [flag]: [file(name, content)] }
  await expect(run(flags)).rejects.toMatchObject(refusal(message))
})

it('refuses a CSV file with one line of 200 MB', async () => {
  const path = file('a.csv', 'question,answer\nWhy')
  truncateSync(path, 200 * 2 ** 20)
  await expect(run({ simulator: true, suites: ['gsm8k'], dataset: [path] })).rejects.toMatchObject(
    refusal(/a.csv:2: the line is longer than 64 MB/),
  )
})

it('refuses UTF-16 without its mark, and does not misread it', () => {
  const path = file('.env', Buffer.from('KEY=value', 'utf16le'))
  expect(() => readText(path, 'the file')).toThrow(/Save it as UTF-8/)
})

it('takes a schema that holds itself by way of a property', () => {
  const check = compileJsonSchema({ type: 'object', properties: { next: { $ref: '#' } } }, 'it')
  expect(check({ next: { next: 1 } })).toEqual(['next.next is 1, and must be of type object'])
})

it("keeps a run's folder private and out of git, and follows no link in it", async () => {
  const { folder, ...record } = await run({ simulator: true, scenarios: ['TC-01'] })
  expect(statSync(folder).mode & 0o077).toBe(0)
  expect(readFileSync(join(folder, '../.gitignore'), 'utf8')).toBe('*\n')

  writeRecord(folder, record)
  const [own, outside] = [join(folder, 'record.json'), join(folder, '../../outside.json')]
  renameSync(own, outside)
  symlinkSync(outside, own)
  for (const path of [folder, own]) expect(() => openRunAt(path)).toThrow(/is a symbolic link/)
})
