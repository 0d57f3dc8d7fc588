// How long the pages of a 10,000-case run take to write, beside its record and JUnit report.
import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { renderJUnit } from '../../reporters/index.ts'
import { addFile, writeRecord } from '../../src/run/run-folder.ts'
import { writePages } from '../../src/session/write-pages.ts'
import { percentile } from '../../src/stats/summary.ts'
import '../support/built-ins.ts'
import { recordOf, result } from '../support/records.ts'

const folder = mkdtempSync(join(tmpdir(), 'tool-eval-pages-'))
const entries = Array.from({ length: 8 }, () => ({
  role: 'user',
  content: 'some words '.repeat(40),
}))
const record = recordOf(
  Array.from({ length: 10_000 }, (_, at) =>
    result(`S${at % 500}`, at % 7 === 0 ? '✗' : '✓', {
      pressure: (Math.floor(at / 500) + 1) / 20,
      transcript: addFile(folder, 'transcripts', `${at}.json`, JSON.stringify({ entries })),
    }),
  ),
)

function medianMs(work) {
  const times = Array.from({ length: 5 }, () => {
    const startedAt = performance.now()
    work()
    return performance.now() - startedAt
  })
  return percentile(times, 50)
}

const pages = medianMs(() => writePages({ folder, record }))
const others = medianMs(() => [writeRecord(folder, record), renderJUnit([record])])
console.log(
  `pages ${pages.toFixed(0)} ms, record and JUnit ${others.toFixed(0)} ms, ratio ${(pages / others).toFixed(2)}`,
)
for (const name of ['report.html', 'summary.md']) {
  console.log(`${name} ${(statSync(join(folder, name)).size / 1e6).toFixed(2)} MB`)
}
rmSync(folder, { recursive: true })
