import { createHash } from 'node:crypto'
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { hashFile } from '../../src/files/hash-file.ts'
import { readJsonLineAt, readJsonLines } from '../../src/files/json-lines.ts'
import { MAX_LINE_BYTES } from '../../src/files/read-lines.ts'

const folder = mkdtempSync(join(tmpdir(), 'json lines '))
afterAll(() => rmSync(folder, { recursive: true }))

function save(content) {
  const path = join(folder, 'rows.jsonl')
  writeFileSync(path, content)
  return path
}

async function readAll(path) {
  const rows = []
  for await (const row of readJsonLines(path, 'the dataset')) rows.push(row)
  return rows
}

// U+0A0D and U+0100 put the bytes of a line end inside UTF-16 characters. The long row spans reads.
const values = [{ text: 'é😀 \u0a0d\u0100\u0a00\u0100' }, { text: 'x'.repeat(1_200_000) }, [3]]
const text = (end) =>
  [JSON.stringify(values[0]), '', JSON.stringify(values[1]), '  ', '[3]'].join(end)

it.each([
  ['LF', text('\n')],
  ['CRLF and a BOM', `\ufeff${text('\r\n')}\r\n`],
  ['CR', text('\r')],
  ['UTF-16LE', Buffer.from(`\ufeff${text('\r\n')}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${text('\n')}\n`, 'utf16le').swap16()],
])('reads a file with %s, and each row again by its place', async (_, content) => {
  const rows = await readAll(save(content))
  expect(rows.map(({ value }) => value)).toEqual(values)
  expect(rows.map(({ place }) => place.line)).toEqual([1, 3, 5])
  for (const { value, place } of rows) expect(await readJsonLineAt(place, 'it')).toEqual(value)
})

it('counts a CRLF that two reads cut in half as one line end', async () => {
  const rows = await readAll(save(`"${'x'.repeat(2 ** 20 - 3)}"\r\n2\r\n`))
  expect(rows.map(({ place }) => place.line)).toEqual([1, 2])
})

it('names the file and line of what it cannot read', async () => {
  await expect(readAll(save('1\n\n{"a":\n'))).rejects.toThrow(/rows\.jsonl:3: it is not JSON/)
  await expect(readAll(save(Buffer.from('1\n"\xe9"', 'latin1')))).rejects.toThrow(/:2: .*UTF-8/)
  await expect(readAll(folder)).rejects.toThrow(/Cannot read the dataset/)
  const endless = save('1\n2')
  truncateSync(endless, MAX_LINE_BYTES + 10)
  await expect(readAll(endless)).rejects.toThrow(/:2: the line is longer than 64 MB/)
})

it('hashes the bytes of a file', async () => {
  const expected = createHash('sha256').update(text('\n')).digest('hex')
  expect(await hashFile(save(text('\n')), 'it')).toBe(expected)
})
