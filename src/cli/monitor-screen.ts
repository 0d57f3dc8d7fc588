import { renderDashboard } from '../../reporters/monitor/dashboard.ts'
import { renderLine, renderReading } from '../../reporters/monitor/line.ts'
import type { Panel } from '../../reporters/monitor/panel.ts'
import { createStyle, optionsFor } from '../../reporters/terminal/style.ts'

export interface Screen {
  showReading(panel: Panel): void
  showCanary(panel: Panel): void
  close(): void
}

const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l'
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l'

/** A dashboard on a terminal, and a line for each reading anywhere else. */
export function openScreen(panels: readonly Panel[], quit: () => void): Screen {
  const { stdin, stdout } = process
  // A reader such as `head` may go away.
  stdout.on('error', quit)
  const log: Screen = {
    showReading: (panel) => stdout.write(`${renderReading(panel, new Date())}\n`),
    showCanary: ({ name, canary }) =>
      stdout.write(`${renderLine(name, `canary: ${canary?.message}`, new Date())}\n`),
    close() {},
  }
  if (!stdout.isTTY || process.env.TERM === 'dumb') return log

  const draw = (): void => {
    const lines = renderDashboard(panels, createStyle(optionsFor(stdout)), stdout.rows || 24)
    stdout.write(`\x1b[H${lines.map((line) => `\x1b[2K${line}`).join('\n')}\x1b[J`)
  }
  const onKey = (key: Buffer): void => {
    if (['q', 'Q', '\x03', '\x04'].some((quitKey) => key.includes(quitKey))) quit()
  }
  const leave = (): void => void stdout.write(LEAVE)
  stdout.write(ENTER)
  stdout.on('resize', draw)
  process.once('exit', leave)
  if (stdin.isTTY) stdin.setRawMode(true).on('data', onKey)
  draw()

  return {
    showReading: draw,
    showCanary: draw,
    close() {
      if (stdin.isTTY) stdin.setRawMode(false).off('data', onKey).pause()
      stdout.off('resize', draw)
      process.off('exit', leave)
      leave()
      // The dashboard is gone now, so what it last said is left behind in plain lines.
      for (const panel of panels) {
        if (panel.history.length > 0) log.showReading(panel)
        if (panel.canary) log.showCanary(panel)
      }
    },
  }
}
