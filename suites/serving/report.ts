import type { MetricReport } from '../../src/settings/traits.ts'

const spread = (name: string): string[] => ['mean', 'median', 'p99'].map((of) => `${of}_${name}_ms`)

export const report: MetricReport = {
  tables: [
    {
      corner: 'Load',
      columns: {
        Completed: ['completed'],
        Failed: ['failed'],
        'Requests/s': ['request_throughput'],
        'Prefill tok/s': ['prefill_throughput'],
        'Output tok/s': ['output_throughput'],
        'Total tok/s': ['total_token_throughput'],
      },
    },
    {
      corner: 'Mean / median / P99, ms',
      columns: {
        TTFT: spread('ttft'),
        TPOT: spread('tpot'),
        ITL: spread('itl'),
        'End to end': spread('e2el'),
      },
    },
    {
      title: 'Speculative decoding',
      corner: 'Load',
      columns: {
        'Acceptance rate, %': ['spec_decode_acceptance_rate'],
        'Acceptance length': ['spec_decode_acceptance_length'],
      },
    },
  ],
  headline: {
    prefill_throughput: 'prefill tokens/s',
    output_throughput: 'output tokens/s',
    median_ttft_ms: 'median TTFT, ms',
    median_tpot_ms: 'median TPOT, ms',
    spec_decode_acceptance_rate: 'acceptance, %',
  },
  counts: ['completed', 'failed'],
  acceptance: 'spec_decode_per_position_acceptance_rates',
}
