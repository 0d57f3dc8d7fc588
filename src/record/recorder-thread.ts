import { parentPort, workerData } from 'node:worker_threads'
import type { Call } from './proxy.ts'
import { recordCall } from './record-call.ts'

// Parsing, checking and a slow disk all happen here, where they cannot hold up a stream.

let queue = Promise.resolve()
parentPort?.on('message', (call: Call | 'end') => {
  queue = queue.then(async () => {
    if (call === 'end') return parentPort?.close()
    const report = await recordCall(call, workerData).catch((error: unknown) => ({
      route: '',
      warnings: [`its reply could not be checked: ${error}`],
    }))
    parentPort?.postMessage(report)
  })
})
parentPort?.postMessage('ready')
