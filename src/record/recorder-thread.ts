import { parentPort, workerData } from 'node:worker_threads'
import { messageOf } from '../errors.ts'
import type { ProxiedRequest } from './proxy.ts'
import { type Report, recordCall } from './record-call.ts'

// Parsing, checking and a slow disk all happen here, where they cannot hold up a stream.

let [writes, checks] = [Promise.resolve() as Promise<unknown>, Promise.resolve()]
let unwritten = 0

async function write(call: ProxiedRequest): Promise<() => Report> {
  return recordCall(call, workerData)
    .catch((error: unknown) => () => ({ route: '', warnings: [], lost: messageOf(error) }))
    .finally(() => unwritten--)
}

/** Every row that has come is on disk before a check begins, so no check can lose one. */
async function allWritten(): Promise<void> {
  do await writes.then(() => new Promise(setImmediate))
  while (unwritten > 0)
}

parentPort?.on('message', (call: ProxiedRequest | 'end') => {
  if (call === 'end') return void checks.then(() => parentPort?.close())
  unwritten++
  const written = writes.then(() => write(call))
  writes = written
  checks = checks.then(allWritten).then(async () => parentPort?.postMessage((await written)()))
})
parentPort?.postMessage('ready')
