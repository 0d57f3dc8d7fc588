import { execFile } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { promisify } from 'node:util'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import { readReply } from '../../src/client/read-reply.ts'
import { groupBy } from '../../src/group-by.ts'
import { writeRepro } from '../../src/repro/write-repro.ts'
import { describeResponse } from '../../suites/fuzz/describe-response.ts'

const run = promisify(execFile)

/** Counts a fuzz run's verdicts, and tries each finding's `repro.sh` on the server, which is still up. */
export async function confirmFindings(stored, { baseUrl, apiKey = '' }) {
  const { cases } = stored.record
  const having = (outcome) => cases.filter((result) => result.outcome === outcome)
  const counts = ['pass', 'fail', 'skipped', 'partial', 'error'].map(
    (outcome) => `${having(outcome).length} ${outcome}`,
  )
  console.log(`\n${cases.length} cases: ${counts.join(', ')}`)

  const findings = groupBy(having('fail'), ({ message }) => message.split('\n')[0])
  for (const [finding, results] of findings) {
    const folder = join(stored.folder, 'repro', results[0].scenario.replace('/', '-'))
    writeRepro(stored, results[0], folder)
    const options = { env: { ...process.env, API_KEY: apiKey }, maxBuffer: 2 ** 26 }
    // It exits with 1 when a stream breaks off, which may be the finding.
    const { stdout } = await run('sh', [join(folder, 'repro.sh'), baseUrl], options).catch(
      (error) => error,
    )
    writeFileSync(join(folder, 'output.txt'), stdout)
    const holds = await showsAgain(readFileSync(join(folder, 'ISSUE.md'), 'utf8'), stdout)
    console.log(`${holds ? 'confirmed' : 'DIFFERS'} | ${results.length} | ${finding} | ${folder}`)
  }
  const others = cases.flatMap(({ message }) => [...message.matchAll(/^Also: (.*)$/gm)])
  for (const finding of new Set(others.map(([, each]) => each))) {
    if (!findings.has(finding)) console.log(`behind another, so not tried | ${finding}`)
  }
}

/** Whether curl got the response that the report describes, or for a pair of requests its counts. */
async function showsAgain(issue, output) {
  const responses = [...output.matchAll(/^== POST (\S+) .*\n([\s\S]*?)\n== HTTP (\d+)$/gm)].map(
    ([, route, response, status]) => ({ route: `/${route}`, response, status: Number(status) }),
  )
  if (responses.length === 1) {
    return issue.includes(`\n${await describeResponse(responses[0].route, responses[0])}\n`)
  }
  const [plain, padded] = await Promise.all(responses.map(promptTokensOf))
  return padded - plain === Number(/there add (-?\d+) prompt tokens/.exec(issue)?.[1])
}

async function promptTokensOf({ route, response }) {
  const format = Object.values(WIRE_FORMATS).find(({ path }) => path === route)
  const reply = await readReply(Readable.from([response]), format).catch(() => undefined)
  return reply?.usage.promptTokens
}
