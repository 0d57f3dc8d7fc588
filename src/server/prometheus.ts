import { loadNow } from '../own-package.ts'

/** One line of a Prometheus page. */
export interface MetricLine {
  labels: Record<string, string>
  value: number
}

type Parse = (text: string) => {
  name: string
  metrics: { value: string; labels?: Record<string, string> }[]
}[]

/** The samples of the metrics with exactly these names. A line that cannot be read is left out. */
export function readSamples(page: string, names: ReadonlySet<string>): Map<string, MetricLine[]> {
  // The package has no types.
  const parse = loadNow<Parse>('parse-prometheus-text-format')
  const samples = new Map<string, MetricLine[]>()
  for (const line of page.split('\n')) {
    // A page is mostly histograms, and the parser gives up on all of it at one odd line.
    const name = /^[\w:]+/.exec(line)?.[0] ?? ''
    if (!names.has(name)) continue
    try {
      const { value: text, labels = {} } = parse(`${line}\n`)[0]?.metrics[0] ?? {}
      const value = Number.parseFloat(text ?? '')
      if (Number.isFinite(value))
        samples.set(name, [...(samples.get(name) ?? []), { labels, value }])
    } catch {}
  }
  return samples
}
