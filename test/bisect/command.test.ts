import { expect, it, vi } from 'vitest'
import { createProject } from '../support/project.ts'
import { serve, simulator } from '../support/servers.ts'

/** Stands in for an image: it forwards a port to the simulator that its tag names, and logs the boot. */
const IMAGE = `
  import { appendFileSync } from 'node:fs'
  import { connect, createServer } from 'node:net'
  const [port, tag] = process.argv.slice(2)
  appendFileSync('boots', tag + '\\n')
  const upstream = process.env[tag.split(' ')[0]]
  if (!upstream) throw new Error('no such image')
  createServer((socket) => {
    const out = connect(new URL(upstream).port, '127.0.0.1')
    for (const end of [socket, out]) end.on('error', () => {})
    socket.pipe(out).pipe(socket)
  }).listen(port, '127.0.0.1')`

it('names the first bad image, past one that does not boot and a Ctrl-C, and writes the report', {
  tags: 'slow',
}, async () => {
  const free = await serve(() => {})
  free.close()
  const { port } = new URL(free.origin)
  const [GOOD, BAD] = await Promise.all(
    [[], ['leak']].map(async (faults) => (await simulator({ faults })).baseUrl),
  )
  const tags = '\uFEFF# from good to bad\r\nGOOD 1\r\nGOOD 2\r\nBAD 3\r\n\r\nNONE 4\r\n'
  const project = createProject({ 'image.mjs': IMAGE, 'tags.txt': tags })
  const args = ['bisect', '--launch', `node image.mjs ${port} {}`, '--base-url', free.origin]
  args.push('--values', 'tags.txt', '--scenarios', 'TC-01', 'TC-10', '--json', '-o', 'report')

  const first = project.startCli(args, { GOOD, BAD })
  await vi.waitUntil(() => first.seen.stderr.includes('Boot 2'), { timeout: 50_000, interval: 5 })
  first.child.kill('SIGINT')
  expect((await first.done).code).toBe(130)

  const { code, stdout } = await project.cli(args, { GOOD, BAD })
  expect(JSON.parse(stdout)).toMatchObject({ firstBad: 'BAD 3', lastGood: 'GOOD 2', boots: 5 })
  expect(code).toBe(0)
  expect(project.read('boots').match(/GOOD 1/g)).toHaveLength(1)
  expect(project.read('report/ISSUE.md')).toMatch(
    /last good one is GOOD 2[\s\S]+image.mjs \d+ 'BAD 3'/,
  )
  await expect(fetch(free.origin)).rejects.toThrow()
})
