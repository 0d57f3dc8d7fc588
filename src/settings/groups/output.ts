import { z } from 'zod'
import { isRecord } from '../../json.ts'
import { pairs, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

const facts = pairs('image=sha256:1f2e', /^([^=]+?)\s*=\s*(.*)$/)

const labels = z
  .custom<z.input<typeof facts>>()
  .transform((value): z.input<typeof facts> => {
    if (isRecord(value)) return value
    const parts = [value].flat().map(String)
    const plain = parts
      .filter((part) => !part.includes('='))
      .join(' ')
      .replaceAll('\n', ' ')
    return [...parts.filter((part) => part.includes('=')), ...(plain ? [`label=${plain}`] : [])]
  })
  .pipe(facts)

export const output = {
  outputDir: setting(text('DIR').default('.tool-eval'), {
    description: 'Folder that holds one folder for each run.',
    affects: [],
  }),
  junit: setting(text('FILE').optional(), {
    description: 'Also write the JUnit report here. Targets that name one file share it.',
    affects: [],
  }),
  json: setting(toggle().default(false), {
    description: "Print each target's record as one line on stdout, and the rest on stderr.",
    affects: [],
  }),
  jsonFile: setting(text('FILE').optional(), {
    description: "Also write each target's record here, one a line.",
    affects: [],
    hidden: true,
  }),
  label: setting(labels.optional(), {
    value: 'KEY=VALUE...',
    description:
      'Facts to keep in the record, such as the image digest. Plain text is the fact `label`.',
    affects: ['resume'],
  }),
  redactUrl: setting(toggle().default(false), {
    description: "Keep the server's address out of files and the terminal.",
    affects: [],
  }),
}
