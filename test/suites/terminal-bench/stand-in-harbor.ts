/** The text of a `harbor` program with two tasks. "slow" times out unless the agent gets four times the limit. */
export const HARBOR = `#!${process.execPath}
const fs = require('node:fs'), { basename, dirname } = require('node:path')
const args = process.argv.slice(2)
const option = (flag) => args[args.indexOf(flag) + 1]
const write = (path, text) => {
  fs.mkdirSync(dirname(path), { recursive: true })
  fs.writeFileSync(path, text)
}
fs.appendFileSync(__dirname + '/calls', JSON.stringify({ args, key: process.env.OPENAI_API_KEY }) + '\\n')
if (args[0] === 'datasets') for (const task of ['quick', 'slow']) write(option('-o') + '/set/' + task + '/task.toml', task)
if (args[0] === 'run') {
  const task = basename(option('-p'))
  const late = task === 'slow' && option('--agent-timeout-multiplier') !== '4'
  write(option('-o') + '/' + option('--job-name') + '/' + task + '__1/result.json', JSON.stringify({
    task_name: task,
    verifier_result: { rewards: { reward: late ? 0 : 1 } },
    exception_info: late ? { exception_type: 'AgentTimeoutError' } : null,
  }))
}`
