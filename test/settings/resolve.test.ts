import { describe, expect, it } from 'vitest'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { publicSettings } from '../../src/settings/secrets.ts'

const resolve = (sources) => resolveSettings({ name: 'qwen-27b', ...sources }).settings
const fromFlags = (flags) => resolve({ flags })

describe('precedence', () => {
  it("takes a flag, the target's variable, the generic variable, the target, then the defaults", () => {
    const layers = [
      { flags: { seed: '1' } },
      { environment: { TOOL_EVAL_QWEN_27B_SEED: '2' } },
      { environment: { TOOL_EVAL_SEED: '3' } },
      { target: { seed: 4 } },
      { defaults: { seed: 5 } },
    ]
    const seeds = layers.map((_, from) => {
      const rest = layers.slice(from)
      const environment = Object.assign({}, ...rest.map((layer) => layer.environment))
      return resolve({ ...Object.assign({}, ...rest), environment }).seed
    })
    expect(seeds).toEqual([1, 2, 3, 4, 5])
    expect(resolve({}).seed).toBe(42)
  })

  it('lets the generic address, model and key fill gaps only', () => {
    const environment = {
      TOOL_EVAL_BASE_URL: 'localhost:1',
      TOOL_EVAL_MODEL: 'generic',
      TOOL_EVAL_API_KEY: 'generic-key',
    }
    expect(resolve({ environment })).toMatchObject({ model: 'generic', apiKey: 'generic-key' })
    const own = resolve({
      environment,
      target: { baseUrl: 'http://localhost:1/v1/', model: 'own' },
    })
    expect([own.model, own.apiKey]).toEqual(['own', undefined])
    expect(resolve({ environment, target: { simulator: true } }).baseUrl).toBeUndefined()
  })

  it("stops when the generic address differs from the target's own", () => {
    const sources = {
      environment: { TOOL_EVAL_BASE_URL: 'localhost:2' },
      target: { baseUrl: 'localhost:1' },
    }
    expect(() => resolve(sources)).toThrow('TOOL_EVAL_QWEN_27B_BASE_URL')
    sources.environment.TOOL_EVAL_QWEN_27B_BASE_URL = 'localhost:3'
    expect(resolve(sources).baseUrl).toBe('http://localhost:3/v1')
  })

  it("replaces a target's sweep with a level given as a flag", () => {
    const settings = resolve({
      flags: { contextPressure: '0.5' },
      target: { contextPressureSweep: [0.3, 1] },
    })
    expect([settings.contextPressure, settings.contextPressureSweep]).toEqual([0.5, undefined])
    expect(() => fromFlags({ contextPressure: '0.5', contextPressureSweep: '0-1' })).toThrow(
      'do not go together',
    )
  })

  it('treats an empty variable as unset', () => {
    expect(resolve({ environment: { TOOL_EVAL_API_KEY: '', TOOL_EVAL_SEED: ' ' } }).seed).toBe(42)
  })
})

describe('input as people type it', () => {
  it.each([
    ['localhost:8000', 'http://localhost:8000/v1'],
    ['http://localhost:8000/', 'http://localhost:8000/v1'],
    [' http://localhost:8000/v1/ ', 'http://localhost:8000/v1'],
    ['http://localhost:8000/v1/chat/completions', 'http://localhost:8000/v1'],
    ['http://localhost:8000/v1/messages', 'http://localhost:8000/v1'],
    ['https://gateway.example/team/llm', 'https://gateway.example/team/llm/v1'],
    ['https://gateway.example/team/v1/models', 'https://gateway.example/team/v1'],
    ['https://gateway.example/api/chat/completions', 'https://gateway.example/api'],
    ['0.0.0.0:8000', 'http://127.0.0.1:8000/v1'],
    ['[::1]:8000', 'http://[::1]:8000/v1'],
  ])('reads the address %s', (typed, base) => {
    expect(fromFlags({ baseUrl: typed }).baseUrl).toBe(base)
    // A rerun command repeats the address, so reading it twice must change nothing.
    const { baseUrl } = publicSettings(fromFlags({ baseUrl: typed }))
    expect(fromFlags({ baseUrl }).baseUrl).toBe(base)
  })

  it.each([
    ['contextPressure', '75%', 0.75],
    ['contextPressure', '75 %', 0.75],
    ['contextPressure', '0,75', 0.75],
    ['contextPressureSweep', '30%–60%', [0.3, 0.6]],
    ['contextPressureSweep', '30-60%', [0.3, 0.6]],
    ['contextPressureSweep', '0.3 - 1.0', [0.3, 1]],
    ['contextPressureSweep', '[0.3, 1]', [0.3, 1]],
    ['contextSize', '64k', 65_536],
    ['contextSize', '260,000', 260_000],
    ['timeout', '10m', 600],
    ['scenarios', ['TC-01,TC-02', 'tc-3'], ['TC-01', 'TC-02', 'tc-3']],
    ['include', 'my tests/*.{js,ts}, more.ts', ['my tests/*.{js,ts}', 'more.ts']],
    ['extraBody', '{“reasoning_effort”: “low”}', { reasoning_effort: 'low' }],
    ['extraBody', '{"note": "a “quoted” word"}', { note: 'a “quoted” word' }],
    ['header', ['X-Team: a=b', 'X-Other=c:d'], { 'X-Team': 'a=b', 'X-Other': 'c:d' }],
    ['label', ['image=sha256:1f=2e'], { image: 'sha256:1f=2e' }],
    ['noThink', 'yes', true],
  ])('reads %s given as %j', (key, typed, value) => {
    expect(fromFlags({ [key]: typed })[key]).toEqual(value)
  })
})

describe('bad input', () => {
  it.each([
    [
      { flags: { contextPressure: '75' } },
      '--context-pressure cannot be "75". Expected a ratio from 0 to 1',
    ],
    [{ flags: { contextPressureSweep: '1-0.3' } }, 'a rising range'],
    [{ flags: { sweepSteps: '5000' } }, 'from 2 to 200'],
    [{ flags: { cache: 'cld' } }, 'Did you mean cold?'],
    [{ flags: { baseUrl: 'ftp://host' } }, 'an address such as'],
    [{ flags: { extraBody: '{a: 1}' } }, 'a JSON object'],
    [{ environment: { TOOL_EVAL_TRIALS: 'many' } }, 'TOOL_EVAL_TRIALS cannot be "many"'],
    [{ environment: { TOOL_EVAL_BASEURL: 'x' } }, 'Did you mean TOOL_EVAL_BASE_URL?'],
    [
      { target: { sweepStep: 3 } },
      'Unknown setting targets.qwen-27b.sweepStep. Did you mean sweepSteps?',
    ],
    [{ defaults: { seed: 1.5 } }, 'defaults.seed cannot be 1.5'],
  ])('names the source and the fix for %j', (sources, message) => {
    expect(() => resolve(sources)).toThrow(message)
  })

  it('keeps a secret out of the message that refuses it', () => {
    for (const flags of [
      { apiKey: 'sk secret' },
      { header: 'no secret' },
      { baseUrl: 'ftp://u:secret@h' },
    ]) {
      expect(() => fromFlags(flags)).toThrow(/^(?!.*secret).*cannot be the value given/)
    }
  })
})
