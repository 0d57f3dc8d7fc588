import { pairs, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

export const output = {
  outputDir: setting(text().default('.tool-eval'), {
    value: 'DIR',
    description: 'Folder that holds one folder for each run.',
    affects: [],
  }),
  junit: setting(text().optional(), {
    value: 'FILE',
    description: 'Also write the JUnit report here. Targets that name one file share it.',
    affects: [],
  }),
  json: setting(toggle().default(false), {
    description: "Print each target's record as one line on stdout, and the rest on stderr.",
    affects: [],
  }),
  label: setting(pairs('image=sha256:1f2e', /^([^=]+?)\s*=\s*(.*)$/).optional(), {
    value: 'KEY=VALUE...',
    description: 'Facts to keep in the record, such as the image digest.',
    affects: ['resume'],
  }),
  redactUrl: setting(toggle().default(false), {
    description: "Keep the server's address out of files and the terminal.",
    affects: [],
  }),
}
