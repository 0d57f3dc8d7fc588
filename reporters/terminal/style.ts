import pc from 'picocolors'
import type { Outcome } from '../../src/run/result.ts'

type Colors = ReturnType<typeof pc.createColors>

export interface TerminalOptions {
  /** Off by default. */
  color?: boolean
  /** In columns. By default 100. */
  width?: number
}

export interface Style {
  colors: Colors
  width: number
}

export function createStyle({ color = false, width = 100 }: TerminalOptions = {}): Style {
  return { colors: pc.createColors(color), width }
}

/** What a stream can show. `NO_COLOR` beats everything. */
export function optionsFor(stream: { isTTY?: boolean; columns?: number }): TerminalOptions {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb'
  return { color: wanted && !NO_COLOR, width: (stream.isTTY && stream.columns) || undefined }
}

const COLORS = {
  pass: 'green',
  partial: 'yellow',
  fail: 'red',
  error: 'magenta',
  skipped: 'dim',
} as const

export function paint(outcome: Outcome, text: string, { colors }: Style): string {
  return colors[COLORS[outcome]](text)
}

export function indent(text: string, spaces = 2): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(spaces))
}
