// Peak memory of the graded suites on long prompts and large datasets. Every reply is "Ada".
// Run `npm run build`, then `npx tsx test/bench/graded-memory.ts [NAME...]`. It writes 1 GB files.
import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRandom } from '../../src/random.ts'
import { NOUNS } from '../../suites/graded/words.ts'
import { pythonBin } from '../live/provision.ts'
import { brief, measure, printLine, TOOL_EVAL } from './measure.ts'
import { forkSimulator } from './simulator-process.ts'

const GIGABYTE = 2 ** 30
const folder = mkdtempSync(join(tmpdir(), 'tool-eval-data-'))
const python = (script, ...args) =>
  execFileSync(join(pythonBin('graded', 'anls', 'pyarrow'), 'python'), ['-c', script, ...args])

/** Rows of about 5K to 500K tokens, until the file has a gigabyte. */
function writeMrcr() {
  const path = join(folder, 'mrcr.jsonl')
  if (statSync(path, { throwIfNoEntry: false })) return path
  const random = createRandom('memory')
  const pieces = Array.from({ length: 500 }, () =>
    Array.from({ length: 300 }, () => random.pick(NOUNS)).join(' '),
  )
  for (let row = 0, bytes = 0; bytes < GIGABYTE; row++) {
    const messages = Array.from({ length: 8 * 2 ** (row % 8) }, () => [
      { role: 'user', content: 'Write a list.' },
      { role: 'assistant', content: random.pick(pieces) },
    ]).flat()
    const prefix = random.id('p')
    const line = JSON.stringify({
      prompt: JSON.stringify([...messages, { role: 'user', content: `${prefix}, then list 1.` }]),
      ...{ answer: prefix + messages[1].content, random_string_to_prepend: prefix, n_needles: 2 },
    })
    appendFileSync(path, `${line}\n`)
    bytes += line.length
  }
  return path
}

/** With pyarrow's defaults, as the published files are: one row group, and pages of 1,024 rows. */
function writeParquet(name, table) {
  const path = join(folder, name)
  const imports = 'import json, os, sys, pyarrow as pa, pyarrow.parquet as pq'
  python(`${imports}\npq.write_table(pa.Table.from_pylist(${table}), sys.argv[1])`, path)
  return path
}

const BENCHES = {
  ruler: () => ['--suites', 'ruler', '--lengths', '128k', '--suite-parallel', 'ruler=6'],
  'mrcr-jsonl': () => ['--suites', 'mrcr', '--dataset', writeMrcr()],
  'mrcr-parquet': () => [
    ...['--suites', 'mrcr', '--dataset'],
    writeParquet('mrcr.parquet', `[json.loads(l) for l in open(${JSON.stringify(writeMrcr())})]`),
  ],
  'docvqa-parquet': () => [
    ...['--suites', 'docvqa', '--suite-parallel', 'docvqa=32', '--dataset'],
    writeParquet(
      'docvqa.parquet',
      `[dict(question='Who?', answers=['Ada'], image=dict(bytes=b'\\x89PNG' + os.urandom(2**19), path=None)) for _ in range(2048)]`,
    ),
  ],
}

const simulator = await forkSimulator({ contextSize: 2 ** 20, reply: 'Ada' })
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES)) {
    const run = await measure([...TOOL_EVAL, '--base-url', simulator.baseUrl, ...BENCHES[name]()])
    const scored = /\(([\d,]+) of \1 scored\)/.exec(run.output)?.[1]
    if (!scored) console.log(run.output)
    printLine(name, `${scored} cases, ${brief(run)}`, '500 MB', scored && run.megabytes < 500)
  }
} finally {
  await simulator.stop()
  rmSync(folder, { recursive: true })
}
