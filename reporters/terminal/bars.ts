const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉']
const LEVELS = '▁▂▃▄▅▆▇█'

/** A share from 0 to 1 as a bar that is always `width` columns wide. */
export function bar(share: number, width: number): string {
  const eighths = Math.round(Math.min(1, Math.max(0, share)) * width * 8)
  return ('█'.repeat(Math.floor(eighths / 8)) + EIGHTHS[eighths % 8]).padEnd(width, '·')
}

/** One column for each value, from zero up to `top`. What is unknown is a gap. */
export function sparkline(values: readonly (number | null)[], top: number): string {
  const levelOf = (value: number): number =>
    value > 0 ? Math.min(7, Math.max(1, Math.round((7 * value) / top))) : 0
  return values.map((value) => (value === null ? ' ' : LEVELS[levelOf(value)])).join('')
}
