import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, it } from 'vitest'
import { listQuestionFiles } from '../../suites/bfcl/files.ts'
import { gradeReply } from '../../suites/bfcl/grade.ts'
import { loadRows } from '../../suites/bfcl/load.ts'
import { requestOf } from '../../suites/bfcl/row.ts'
import { pythonBin } from '../live/provision.ts'
import { outcomesOf, run } from '../support/run.ts'
import { SHARED_DATA, sharedFile } from '../support/shared-data.ts'

const SCRIPT = fileURLToPath(new URL('bfcl-answers.py', import.meta.url))

const bin = () => pythonBin('bfcl', '--no-deps', '--no-compile', 'bfcl-eval==2026.3.23')

function packagedData() {
  const lib = join(dirname(bin()), 'lib')
  return join(lib, readdirSync(lib)[0], 'site-packages/bfcl_eval/data')
}

async function compare(folder) {
  const rows = new Map((await loadRows([folder])).map((row) => [row.id, row]))
  const output = execFileSync(join(bin(), 'python'), [SCRIPT, ...listQuestionFiles(folder)], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  const answers = output.trim().split('\n').map(JSON.parse)
  const differences = answers.filter(({ id, calls, valid }) => {
    const row = rows.get(id)
    const reply = { content: 'Here you are.', calls, finishReason: 'stop', usage: {} }
    const { outcome } = gradeReply(row, { request: { ...requestOf(row), maxTokens: 999 }, reply })
    return valid !== (outcome === 'pass')
  })
  const valid = answers.filter((answer) => answer.valid).length
  console.log(
    `${rows.size} rows, ${answers.length} answers, ${valid} of them right by bfcl-eval: ` +
      `${answers.length - differences.length} verdicts agree`,
  )
  expect(valid).toBeGreaterThan(rows.size)
  expect(answers.length - valid).toBeGreaterThan(rows.size * 5)
  expect(differences.length / answers.length).toBeLessThanOrEqual(0.005)
  return differences
}

describe("the bfcl suite against bfcl-eval's checker", () => {
  it.skipIf(!SHARED_DATA)('agrees on the rows of four categories', async () => {
    expect(await compare(sharedFile('bfcl'))).toEqual([])
  })

  it('agrees on every single-turn row that the package holds', async () => {
    expect(await compare(packagedData())).toEqual([])
  })

  it.skipIf(!SHARED_DATA)('passes every row of the four categories on the simulator', async () => {
    const dataset = [sharedFile('bfcl')]
    const record = await run({ simulator: true, suites: ['bfcl'], dataset, parallel: 4 })
    expect(outcomesOf(record)).toEqual(Array(1040).fill('pass'))
  })
})
