import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, it } from 'vitest'
import { createProject, ROOT } from '../support/project.ts'
import { simulator } from '../support/servers.ts'

// In the docs, an `sh` block runs as it stands and exits 0, unless a line ends in `# exits N`.
// A block that starts with a comment naming a file is that file. Port 8888 is a healthy server.

const pages = globSync(['README.md', 'docs/*.md'], { cwd: ROOT }).map((page) => {
  const text = readFileSync(join(ROOT, page), 'utf8')
  const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, body]) => ({
    language,
    body,
    file: /^(?:\/\/|#) ([\w./-]+\.\w+)\n/.exec(body)?.[1],
  }))
  return { page, blocks: blocks.filter(({ language, file }) => file || language === 'sh') }
})

it.each(pages.filter(({ blocks }) => blocks.length > 0))(
  'runs what $page shows',
  async ({ blocks }) => {
    const { baseUrl } = await simulator()
    const local = (text) => text.replaceAll('localhost:8888', new URL(baseUrl).host)
    const project = createProject()
    for (const { body, file } of blocks) {
      if (file) {
        project.write(file, local(body))
        continue
      }
      const lines = body.replaceAll('\\\n', ' ').split('\n')
      for (const line of lines.filter((text) => /^[^#\s]/.test(text))) {
        const { code, output } = await project.shell(local(line))
        expect(code, `${line}\n${output.slice(-3000)}`).toBe(
          Number(/# exits (\d+)/.exec(line)?.[1] ?? 0),
        )
      }
    }
  },
)
