import { decimal, integer, text, toggle } from '../fields.ts'
import { setting } from '../setting.ts'

export const isolation = {
  repeatAndIsolate: setting(toggle().default(false), {
    description: 'After the run, find out by experiment why each case did not pass.',
    affects: [],
  }),
  isolateRuns: setting(integer(1, 1_000_000).default(1000), {
    description: 'Case runs that the experiments may take in all.',
    affects: [],
  }),
  isolateMinutes: setting(decimal(0.001, 10_000).default(30), {
    description: 'Minutes that the experiments may take in all.',
    affects: [],
  }),
  restartCommand: setting(text('COMMAND').optional(), {
    description:
      'Shell command that restarts the server, to find the request behind a crash or lasting damage.',
    // It may hold a password, and a record from elsewhere must never bring a command with it.
    secret: true,
    affects: [],
  }),
}
