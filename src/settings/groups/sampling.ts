import { decimal, integer, jsonObject, toggle, tokens } from '../fields.ts'
import { setting } from '../setting.ts'

export const sampling = {
  seed: setting(integer(0, 2_000_000_000).default(42), {
    description: 'Picks the values in every scenario, the filler and the sampling seed.',
  }),
  temperature: setting(decimal(0, 2, 'T').default(0), {
    description: 'Sampling temperature.',
  }),
  topP: setting(decimal(0, 1, 'P').optional(), {
    description: 'Nucleus sampling mass.',
  }),
  topK: setting(integer(-1, 1_000_000).optional(), {
    value: 'K',
    description: 'Sample among the K likeliest tokens.',
  }),
  minP: setting(decimal(0, 1, 'P').optional(), {
    description: 'Least probability of a token, relative to the likeliest.',
  }),
  maxTokens: setting(tokens().optional(), {
    description: 'Output budget of one reply. By default up to 8,192, as the window allows.',
  }),
  serverSampling: setting(toggle().default(false), {
    description: "Send no temperature, top-p, top-k or min-p, so the server's own apply.",
  }),
  noThink: setting(toggle().default(false), {
    description: 'Ask the chat template to turn thinking off.',
  }),
  extraBody: setting(jsonObject().optional(), {
    alias: '--backend-kwargs',
    description: 'Fields to merge into every request body.',
  }),
  noStream: setting(toggle().default(false), {
    description: 'Ask for whole replies in place of streams.',
  }),
}
