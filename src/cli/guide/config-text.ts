/** A string as a single-quoted TypeScript literal. */
function literal(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`
}

/** A Vitest config with one target. */
export function configText(name: string, settings: Record<string, string | undefined>): string {
  const lines = Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : `          ${key}: ${literal(value)},`,
  )
  return `import { defineConfig } from 'vitest/config'
import { toolEval } from 'vitest-tool-eval/plugin'

export default defineConfig({
  plugins: [
    toolEval({
      targets: {
        ${/^[a-z]\w*$/i.test(name) ? name : literal(name)}: {
${lines.join('\n')}
        },
      },
    }),
  ],
})
`
}
