export function formatCount(value: number): string {
  // Not `toLocaleString`, whose first call loads the locale data.
  return String(Math.round(value))
    .replace('Infinity', '∞')
    .replace(/\B(?=(\d{3})+$)/g, ',')
}

export function formatLength(tokens: number): string {
  return tokens % 1024 === 0 ? `${tokens / 1024}K` : formatCount(tokens)
}

export function formatPercent(ratio: number): string {
  return `${Number((ratio * 100).toFixed(2))}%`
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 59_500) return `${(milliseconds / 1000).toFixed(1)}s`
  const seconds = Math.round(milliseconds / 1000)
  const minutes = Math.floor(seconds / 60)
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** Cuts the middle, since servers put the cause of an error at either end of its message. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text
  const head = Math.ceil(limit * 0.6)
  return `${text.slice(0, head)} … ${text.slice(head - limit)}`.toWellFormed()
}

export function quote(text: string, limit = 160): string {
  return JSON.stringify(shorten(text, limit))
}
