import { recordOf, result } from '../support/records.ts'

/** What a model or a server might say that some format would take for its own. */
export const MARKUP = [
  '</pre></script><script>document.title="ran"</script><img src=x onerror="document.title=1">',
  '| a | b \\| c |\n# heading\n```\n**bold** _it_ ~~no~~ [link](page) ![pic](file) <b>tag</b> &amp;',
  '@someone #12 :smile: www.example.invalid http://example.invalid/`x` $x$ a_b_c \\',
  '=1+1',
  '- item',
  '1. first',
  '\u001B[31mred\u001B]0;title\u0007 \u202Eback',
]

/** A record with `text` in every place that takes outside words. */
export function recordSaying(text) {
  const failed = { message: text, title: text, category: text, warnings: [text], excerpt: text }
  const record = recordOf(
    [
      result('S1', '✗', failed),
      result('S2', '✗', { category: 'K', message: `Unsafe: ${text}` }),
      result('S3', '✓'),
    ],
    { label: { note: text } },
  )
  const experiments = [{ name: text, outcomes: ['fail'] }]
  const id = record.cases[0].id
  return {
    ...record,
    target: text,
    server: { ...record.server, model: text },
    launch: { command: text, loadTimeMs: 1000 },
    warnings: [text],
    diagnoses: [
      { case: id, verdict: 'flaky', culprits: [], reproduce: text, summary: text, experiments },
    ],
  }
}
