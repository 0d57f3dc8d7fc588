import type { Command } from 'commander'
import { addPortFlag, addSettingFlags, settingsFrom } from '../setting-flags.ts'

export function addSimulateCommand(program: Command): void {
  const command = program
    .command('simulate')
    .summary('Serve the simulator on loopback.')
    .description('Serve the simulator on loopback. Its base URL is the first line of stdout.')
  addPortFlag(command).option('--list-faults', 'List the faults and exit.')
  addSettingFlags(command, ['seed', 'contextSize', 'fault', 'include']).action(
    async (options: { port: number; listFaults?: true }) => {
      if (options.listFaults) return listFaults()
      const { port } = options
      const { seed, contextSize, fault: faults, include } = settingsFrom(options)
      const { startSimulator } = await import('../../session/simulator.ts')
      const { baseUrl } = await startSimulator({ port, seed, contextSize, faults, include })
      console.log(baseUrl)
      console.error('This server is simulated. Stop it with Ctrl-C.')
    },
  )
}

async function listFaults(): Promise<void> {
  const { FAULTS } = await import('../../simulator/faults/index.ts')
  const { renderTable } = await import('../../../reporters/terminal/table.ts')
  const rows = Object.entries(FAULTS).map(([name, { argument, description }]) => [
    argument === undefined ? name : `${name}=${argument}`,
    description,
  ])
  console.log(renderTable(rows, 2))
}
