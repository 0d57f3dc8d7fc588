import { messageOf } from '../errors.ts'

/** The line, from 1, on which a text stops being JSON. */
export function jsonErrorLine(text: string): number {
  // V8 gives no position for an unexpected token, so find the longest start that could go on well.
  let [sound, broken] = [0, text.trimEnd().length + 1]
  while (broken - sound > 1) {
    const length = (sound + broken) >> 1
    if (couldGoOn(text.slice(0, length))) sound = length
    else broken = length
  }
  return text.slice(0, sound).split('\n').length
}

function couldGoOn(start: string): boolean {
  try {
    JSON.parse(start)
    return true
  } catch (error) {
    const position = /JSON at position (\d+)/.exec(messageOf(error))?.[1]
    return position ? Number(position) >= start.length : /^Unexpected end/.test(messageOf(error))
  }
}
