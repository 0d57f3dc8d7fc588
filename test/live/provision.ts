import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

// Installs, once, the real programs and models that the live tests and benchmarks use.

export const CACHE = process.env.TEST_CACHE_DIR ?? join(homedir(), '.cache', 'vitest-tool-eval')

const exec = (command, args) => execFileSync(command, args, { stdio: ['ignore', 'ignore', 'pipe'] })

function installOnce(name, install) {
  const prefix = join(CACHE, name)
  const mark = join(prefix, '.installed')
  if (!existsSync(mark)) {
    mkdirSync(CACHE, { recursive: true })
    install(prefix)
    writeFileSync(mark, '')
  }
  return join(prefix, 'bin')
}

/** The `bin` folder of a conda-forge environment. It needs micromamba. */
export function condaBin(name, ...packages) {
  return installOnce(name, (prefix) =>
    exec('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...packages]),
  )
}

/** The `bin` folder of a Python environment with these packages from PyPI. */
export function pythonBin(name, ...packages) {
  return installOnce(name, (prefix) => {
    exec('python3', ['-m', 'venv', prefix])
    exec(join(prefix, 'bin', 'pip'), ['install', '-q', ...packages])
  })
}

/** TEST_LLAMA_BIN names another build's folder, since conda-forge's uses no AVX and is slow. */
export function llamaBin(build = '9222') {
  if (build === '9222' && process.env.TEST_LLAMA_BIN) return process.env.TEST_LLAMA_BIN
  return condaBin(`llama-${build}`, `llama.cpp=${build}=cpu*`)
}

/** The path of a SmolLM2 instruct model as GGUF. `size` is 135M, 360M or 1.7B. */
export function modelFile(size = '135M', quantisation = 'Q8_0') {
  const name = `SmolLM2-${size}-Instruct`
  const path = join(CACHE, `${name}-${quantisation}.gguf`)
  if (existsSync(path)) return path
  const partial = `${path}.partial`
  if (quantisation === 'F16') {
    const python = join(pythonBin('python', 'gguf', 'numpy', 'huggingface_hub'), 'python')
    const script = fileURLToPath(new URL('fetch-model.py', import.meta.url))
    exec(python, [script, `HuggingFaceTB/${name}`, partial])
  } else {
    exec(join(llamaBin(), 'llama-quantize'), [modelFile(size, 'F16'), partial, quantisation])
  }
  renameSync(partial, path)
  return path
}
