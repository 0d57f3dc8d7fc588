import { readdirSync } from 'node:fs'
import { describe, expect, it, vi } from 'vitest'
import { config, createProject } from '../support/project.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

const words = (line) => line.split(' ')

it('runs in a bare folder against `tool-eval simulate`, leaving only its run there', async () => {
  const project = createProject({}, { bare: true })
  const { seen } = project.startCli(words('simulate --port 0 --context-size 260000'))
  await vi.waitUntil(() => seen.stdout.includes('\n'), { timeout: 60_000 })
  const [url] = seen.stdout.split('\n')

  const { code, stdout, stderr, record } = await project.cli(
    words(
      `--base-url ${url} --short --seed 42 --context-pressure 0.75 --context-size 260000 --json`,
    ),
  )
  expect(code).toBe(0)
  expect(stdout).toBe(`${JSON.stringify(record)}\n`)
  expect(stderr).toContain('simulated')
  expect(record).toMatchObject({
    formatVersion: 1,
    target: 'default',
    status: 'complete',
    score: 100,
  })
  expect(record.cases[0]).toMatchObject({
    id: 'tool-calls/TC-01@0.75#1',
    pressure: 0.75,
    trial: 1,
    score: 1,
  })
  expect(readdirSync(project.dir)).toEqual(['.tool-eval'])
  const [folder] = project.runs()
  expect(JSON.parse(project.read(`${folder}/record.json`))).toEqual(record)
  // Filler is not stored: its seed is.
  expect(project.read(`${folder}/${record.cases[0].transcript}`)).toMatch(
    /^(?=.*filler messages from seed 42).{0,5000}$/s,
  )
})

it('exits 1 on a failure, and the command that it prints fails the same way alone', {
  tags: 'slow',
}, async () => {
  const { baseUrl } = await simulator({ faults: ['leak'], contextSize: 16_384 })
  const project = createProject()
  const first = await project.cli(
    words(`--base-url ${baseUrl} --scenarios tc-1,TC-10 --seed 7 --context-pressure 50% --json`),
  )
  expect(first.code).toBe(1)
  const again = await project.shell(`${/Rerun: (.*)/.exec(first.stderr)[1]} --json`)
  const essence = ({ id, cause, message, promptTokens }) => ({ id, cause, message, promptTokens })
  expect(again.record.cases.map(essence)).toEqual([essence(first.record.cases[0])])
})

it.each([
  ['reject', 'http-error'],
  ['hang', 'timeout'],
  ['drop', 'broken-stream'],
])(
  'gives no score, one message and exit 3 when the server does nothing but %s',
  { tags: 'slow' },
  async (fault, cause) => {
    const { baseUrl } = await simulator({ faults: [fault] })
    const { code, stderr, record } = await createProject().cli(
      words(`--base-url ${baseUrl} --short --timeout 1 --json`),
    )
    expect({ code, score: record.score, status: record.status }).toEqual({
      code: 3,
      score: null,
      status: 'incomplete',
    })
    expect(record.cases.map((result) => result.cause)).toEqual(Array(15).fill(cause))
    expect(stderr.split(record.cases[0].message)).toHaveLength(2)
  },
)

it.each([
  ['by itself', ''],
  ['in Vitest', '--project gpu '],
])('reports and saves what finished on Ctrl-C, %s', { tags: 'slow' }, async (_, host) => {
  const server = await proxy(await simulator(), ({ raw }) => raw.includes('design review'))
  const project = createProject({ 'vitest.config.ts': config({ targets: { gpu: {} } }) })
  // These make the record longer than a pipe holds.
  const labels = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name}=${'x'.repeat(100_000)}`).join(' ')
  const { child, done } = project.startCli(
    words(
      `${host}--base-url ${server.baseUrl} --short --parallel 1 --json --junit out/junit.xml --label ${labels}`,
    ),
  )
  await vi.waitUntil(() => server.requests.some(({ raw }) => raw.includes('design review')), {
    timeout: 60_000,
  })
  child.kill('SIGINT')
  const { code, record, stderr } = await done
  expect({ code, status: record.status, finished: record.cases.length }).toEqual({
    code: 130,
    status: 'interrupted',
    finished: 2,
  })
  expect(stderr).toContain('13 cases did not run')
  expect(project.read('out/junit.xml')).toMatch(/tests="3" failures="0" errors="1"/)
})

it('keeps every kind of secret out of the terminal and the files, even when the server echoes it', async () => {
  const server = await proxy(await simulator(), (request, response) => {
    const echo = isCompletion(request) && request.raw.includes('Celsius')
    if (echo)
      json(
        response,
        {
          error: {
            message: `${request.path} ${JSON.stringify(request.headers)} ${request.body.api_key}`,
          },
        },
        500,
      )
    return echo
  })
  const project = createProject({ '.env': 'TOOL_EVAL_API_KEY=PLANTED-key' })
  const url = `${server.baseUrl.replace('//', '//user:PLANTED-password@')}?key=PLANTED-query`
  const { code, output } = await project.cli([
    ...words(
      `--base-url ${url} --scenarios TC-01 TC-02 --json --redact-url --junit .tool-eval/junit.xml`,
    ),
    ...['--header', 'X-Auth: PLANTED-header', '--extra-body', '{"api_key":"PLANTED-body"}'],
  ])
  expect(code).toBe(3)
  expect(server.requests[0].headers).toMatchObject({
    authorization: 'Bearer PLANTED-key',
    'x-auth': 'PLANTED-header',
  })
  const everything = output + project.saved()
  expect(everything).toContain('[redacted]')
  expect(everything).not.toMatch(/PLANTED|127\.0\.0\.1/)
})

describe('a mistake gets exit 2, the nearest match and no stack trace', () => {
  const files = {
    'vitest.config.ts': config({
      targets: { qwen27b: { simulator: true }, typo: { simulator: true, trails: 2 } },
    }),
  }

  it.each([
    ['--simulator --sweep-step 3', 'Did you mean --sweep-steps?'],
    ['simulat', 'Did you mean simulate?'],
    ['--simulator --scenarios TC-O1', 'Did you mean TC-01?'],
    ['--simulator --suites tool-call', 'Did you mean tool-calls?'],
    ['--project qwen27', 'Did you mean qwen27b?'],
    ['--project typo', 'Did you mean trials?'],
  ])('%s', async (line, message) => {
    const { code, output } = await createProject(files).cli(words(line))
    expect(output).toContain(message)
    expect(output).not.toMatch(/^\s+at /m)
    expect(code).toBe(2)
  })
})
