import type { Command } from 'commander'
import { UsageError } from '../../errors.ts'
import { addPortFlag, addSettingFlags, settingsFrom } from '../setting-flags.ts'

export function addRecordCommand(program: Command): void {
  const command = program
    .command('record')
    .summary("Record your agent's requests.")
    .description(
      "Record a client's requests for --replay, as a proxy on loopback. Its base URL is the first line of stdout.",
    )
    .requiredOption('-o, --output <FILE>', 'The file to append to. It will hold your prompts.')
  addSettingFlags(addPortFlag(command), ['baseUrl']).action(
    async (options: { output: string; port: number }) => {
      const { baseUrl } = settingsFrom(options)
      if (!baseUrl) throw new UsageError('Give the server to record with --base-url.')
      await (await import('../record.ts')).record({ path: options.output, baseUrl }, options.port)
    },
  )
}
