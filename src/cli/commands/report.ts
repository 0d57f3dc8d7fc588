// SEAM: wired in already. Its owner replaces this file.
import type { Command } from 'commander'

export function addReportCommand(_program: Command): void {}
