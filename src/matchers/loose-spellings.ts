import { spell } from './number-words.ts'

/**
 * Patterns for a date or a time that could as well be something else, as `15.15` could be a price.
 * They count only for the one value that is looked for.
 */
export function looseDate(date: string): RegExp {
  const [, month, day] = date.split('-').map(Number)
  const short = `(?<![/.])(?:0?${day}[/.]0?${month}|0?${month}/0?${day})(?![/.]\\d)`
  const bare = `the ${day}(?:st|nd|rd|th)(?= ?[.,;!)]|\\s*$| at | and )`
  return new RegExp(`\\b(?:${date.replaceAll('-', '')}|${bare}|${short})(?!\\d)`, 'gu')
}

const ON_THE_DIAL: Record<number, string> = { 15: 'quarter past', 30: 'half past' }

export function looseTime(time: string): RegExp {
  const [hours = 0, minutes = 0] = time.split(':').map(Number)
  const mm = time.slice(-2)
  const dial = (hour: number): string => `(?:${hour % 12 || 12}|${spell(hour % 12 || 12)})`
  const spellings = [
    `(?<=(?:at|from|[,-]) )0?${hours}\\.${mm}`,
    `0?${hours}${mm} ?(?:h|hrs|hours)`,
    // Nobody meets at a quarter past three in the night. Alone, as in an argument, it says just that.
    ...(hours > 12 && hours < 20 ? [`(?<=\\p{L},? )${hours - 12}:${mm}`] : []),
    minutes === 45
      ? `quarter to ${dial(hours + 1)}`
      : ON_THE_DIAL[minutes] && `${ON_THE_DIAL[minutes]} ${dial(hours)}`,
    minutes === 0 ? `${dial(hours)} o'clock` : `${spell(hours % 12 || 12)}[- ]${spell(minutes)}`,
  ]
  const otherHalf = hours < 12 ? 'p\\.?m|in the (?:afternoon|evening)' : 'a\\.?m|in the morning'
  return new RegExp(
    `\\b(?:${spellings.filter(Boolean).join('|')})\\b(?! ?(?:${otherHalf})|[.:]\\d)`,
    'giu',
  )
}
