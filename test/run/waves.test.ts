import { expect, it } from 'vitest'
import { planWaves } from '../../src/run/waves.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'

it.each([
  ['other ports', { baseUrl: 'gpu:8000' }, { baseUrl: 'gpu:8001' }, 1],
  ['two simulators', { simulator: true }, { simulator: true }, 1],
  ['two paths', { baseUrl: 'gpu:8000/a' }, { baseUrl: 'GPU:8000/b' }, 2],
  ['two names for loopback', { baseUrl: 'localhost:8000' }, { baseUrl: '0.0.0.0:8000' }, 2],
  ['an implied port', { baseUrl: 'https://gpu' }, { baseUrl: 'http://gpu:443' }, 2],
  ['two launches', { baseUrl: 'gpu:1', launch: 'a' }, { baseUrl: 'gpu:2', launch: 'b' }, 2],
])('deals targets with %s into waves', (_, one, other, waves) => {
  const settingsOf = (flags) => resolveSettings({ name: 'gpu', flags }).settings
  expect(planWaves([one, other], settingsOf)).toHaveLength(waves)
})
