/** A string as a single-quoted TypeScript literal. */
function literal(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`
}

export type TargetFields = Record<string, string | undefined>

export function targetText(name: string, settings: TargetFields, indent: string): string {
  const lines = Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : `  ${key}: ${literal(value)},`,
  )
  const key = /^[a-z]\w*$/i.test(name) ? name : literal(name)
  return [`${key}: {`, ...lines, '},'].map((line) => indent + line).join('\n')
}

/** A Vitest config with one target. */
export function configText(name: string, settings: TargetFields): string {
  return `import { defineConfig } from 'vitest/config'
import { toolEval } from 'vitest-tool-eval/plugin'

export default defineConfig({
  plugins: [
    toolEval({
      targets: {
${targetText(name, settings, '        ')}
      },
    }),
  ],
})
`
}
