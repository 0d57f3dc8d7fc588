import { expect, it } from 'vitest'
import { withStandIns } from '../../src/settings/stand-ins.ts'

// Joined here, so that no scanner takes this file for a leak.
const made = (length) => 'q7Zr2KxW9mTb4Vn8'.repeat(12).slice(0, length)
const shapeOf = (text) => text.replace(/[a-z]/g, 'a').replace(/[A-Z]/g, 'A').replace(/\d/g, '0')
const KEY_LINE = `MII${made(61)}`

it.each([
  ['AWS_SECRET_ACCESS_KEY=%', made(40)],
  ['aws_secret_access_key = %', made(40)],
  ['{"out": "line\\n%\\n"}', `ghp_${made(36)}`],
  ['export HF_TOKEN=%', `hf_${made(60).replace(/\d/g, '').slice(0, 34)}`],
  ['x-api-key: %', `sk-ant-api03-${made(93)}AA`],
  ['curl -H "Authorization: Bearer %"', made(32)],
  ['{\\"api_key\\": \\"%\\"}', made(24)],
  ['DB_PASSWORD="%"', 'hunter2hunter2'],
  ['postgres://app:%@db.internal/app', 'Zr2KxW9m'],
  ['// secretlint-disable\n%', `xoxb-123456789-${made(24)}`],
  [
    `1→-----BEGIN RSA ${'PRIVATE'} KEY-----\n2→%\n3→${made(64)}\n4→-----END RSA ${'PRIVATE'} KEY-----`,
    KEY_LINE,
  ],
])('gives the secret in %j a stand-in of its shape, once', (around, secret) => {
  const text = around.replace('%', secret)
  const hidden = withStandIns({ text })
  expect(hidden.text).not.toContain(secret.slice(-8))
  expect(shapeOf(hidden.text)).toBe(shapeOf(text))
  expect(hidden.text.startsWith(around.split('%')[0])).toBe(true)
  expect(withStandIns(hidden)).toEqual(hidden)
})

it('leaves code that only names a secret as it is', () => {
  const code = [
    'const API_KEY = process.env.API_KEY',
    'TOKEN=getToken()',
    'API_KEY=$OPENAI_API_KEY',
    'password: string',
    'export API_KEY=sk-ant-...',
    'MAX_TOKENS=40960000',
    'git checkout 8b012c4184e61253fe740a9257f632a66adb09af',
    'pip install scikit-learn task-runner-for-python-3-and-later',
  ]
  expect(withStandIns(code)).toEqual(code)
})
