// SEAM: wired in already. Its owner replaces this file.
import type { RunRecord } from '../../src/run/record.ts'
import type { Style } from './style.ts'

export function renderGate(_record: RunRecord, _style: Style): string | undefined {
  return undefined
}
