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
    'Look up a setting here, or run `npx tool-eval --help-all`. You can give each one as a key in the config, as a flag, or as a variable that is named after the flag, such as `TOOL_EVAL_BASE_URL` for `--base-url`. [Set up a target](configuration.md#which-source-wins) says which of those wins, and how values may be typed. This page is generated from the schema.',
    ...sections,
  ]
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/settings.md')
})
