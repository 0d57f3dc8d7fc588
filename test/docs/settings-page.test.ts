import { expect, it } from 'vitest'
import { defaultOf } from '../../src/cli/setting-flags.ts'
import { SETTING_GROUPS } from '../../src/settings/schema.ts'
import { flagOf } from '../../src/settings/setting.ts'

const code = (text) => (text ? `\`${text.replaceAll('|', '\\|')}\`` : '')

function row([key, setting]) {
  const flag = code([flagOf(key), setting.value].filter(Boolean).join(' '))
  const alias = setting.alias ? ` Also ${code(setting.alias)}.` : ''
  const cells = [code(key), flag, code(defaultOf(setting)), setting.description + alias]
  return `| ${cells.join(' | ')} |`
}

it('keeps the settings page equal to the schema (rewrite it with -u)', async () => {
  const sections = Object.entries(SETTING_GROUPS).map(([name, settings]) =>
    [
      `## ${name}`,
      '',
      '| Config key | Flag | Default | Meaning |',
      '|---|---|---|---|',
      ...Object.entries(settings).map(row),
    ].join('\n'),
  )
  const page = [
    '# Settings',
    'This page is generated from the schema. A variable is named after its flag: `TOOL_EVAL_BASE_URL` for `--base-url`. [Configuration](configuration.md) says which source wins, and how values may be typed.',
    ...sections,
  ]
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/settings.md')
})
