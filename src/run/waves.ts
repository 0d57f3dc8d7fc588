import type { Settings } from '../settings/schema.ts'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1?\])$/

/** Deals targets into waves. Those in one wave share no server, so they may run side by side. */
export function planWaves<T>(targets: readonly T[], settingsOf: (target: T) => Settings): T[][] {
  const waves: T[][] = []
  for (const target of targets) {
    const free = waves.find((wave) =>
      wave.every((other) => !contend(settingsOf(target), settingsOf(other))),
    )
    if (free) free.push(target)
    else waves.push([target])
  }
  return waves
}

function contend(one: Settings, other: Settings): boolean {
  if (one.simulator || other.simulator) return false
  // Two servers that we launch would want the same GPU, whatever their ports.
  return Boolean(one.launch && other.launch) || serverOf(one) === serverOf(other)
}

function serverOf({ baseUrl }: Settings): string | undefined {
  if (!baseUrl) return undefined
  const { hostname, port, protocol } = new URL(baseUrl)
  const host = hostname.replace(/\.$/, '').replace(LOOPBACK, 'localhost')
  return `${host}:${port || (protocol === 'https:' ? 443 : 80)}`
}
