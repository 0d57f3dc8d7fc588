export function formatCount(value: number): string {
  // Adding zero turns -0 into 0.
  return (Math.round(value) + 0).toLocaleString('en-US')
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

/** For an estimate, which must not look more exact than it is. */
export function formatRoughTime(seconds: number): string {
  if (seconds < 90) return plural(Math.max(1, Math.round(seconds)), 'second')
  if (seconds < 300) return `${Math.round(seconds / 30) / 2} minutes`
  if (seconds < 3 * 3600) return plural(Math.round(seconds / 60), 'minute')
  return plural(Math.round(seconds / 3600), 'hour')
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
