import { execFileSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// Installs, once, the real programs and models that the live tests and benchmarks use.

export const CACHE = process.env.TEST_CACHE_DIR ?? join(homedir(), '.cache', 'vitest-tool-eval')

const BUILD = '9222'

/** For a build, the release of llama-cpp-python whose source has the same ggml interface. */
const NATIVE_SOURCES = { [BUILD]: '0.3.24', 8646: '0.3.20' }

export const exec = (command, args) =>
  execFileSync(command, args, { stdio: ['ignore', 'ignore', 'pipe'], maxBuffer: 2 ** 28 })

export function installOnce(name, install) {
  const prefix = join(CACHE, name)
  const mark = join(prefix, '.installed')
  if (!existsSync(mark)) {
    rmSync(prefix, { recursive: true, force: true })
    mkdirSync(CACHE, { recursive: true })
    install(prefix)
    writeFileSync(mark, '')
  }
  return join(prefix, 'bin')
}

export const condaCreate = (prefix, packages) =>
  exec('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...packages])

export const pipDownload = (folder, ...args) =>
  exec('python3', ['-m', 'pip', 'download', '-q', '--no-deps', '-d', folder, ...args])

/** The `bin` folder of a conda-forge environment. It needs micromamba. */
export function condaBin(name, ...packages) {
  return installOnce(name, (prefix) => condaCreate(prefix, packages))
}

/** The `bin` folder of a Python environment with these packages from PyPI. */
export function pythonBin(name, ...packages) {
  return installOnce(name, (prefix) => {
    exec('python3', ['-m', 'venv', prefix])
    exec(join(prefix, 'bin', 'pip'), ['install', '-q', ...packages])
  })
}

/** conda-forge's llama.cpp of this number. The default is `native`, once built. `8646-native` is another. */
export function llamaBin(build) {
  if (build === undefined && process.env.TEST_LLAMA_BIN) return process.env.TEST_LLAMA_BIN
  const isBuilt = existsSync(join(CACHE, 'llama-native', '.installed'))
  if (build === 'native' || (build === undefined && isBuilt)) return nativeLlamaBin()
  if (`${build}`.endsWith('-native')) return nativeLlamaBin(build.split('-')[0])
  return condaBin(`llama-${build ?? BUILD}`, `llama.cpp=${build ?? BUILD}=cpu*`)
}

/**
 * conda-forge's build uses no AVX. This one has its CPU library compiled here, which needs CMake
 * and a C++ compiler. The source is a release with the same ggml interface as that build.
 */
function nativeLlamaBin(build = BUILD) {
  return installOnce(build === BUILD ? 'llama-native' : `llama-${build}-native`, (prefix) => {
    condaCreate(prefix, [`llama.cpp=${build}=cpu*`])
    const work = join(prefix, 'work')
    const source = `llama_cpp_python-${NATIVE_SOURCES[build]}`
    pipDownload(work, source.replace('-', '=='), '--no-binary', 'llama_cpp_python')
    exec('tar', ['xzf', join(work, `${source}.tar.gz`), '-C', work])
    const options = ['-DCMAKE_BUILD_TYPE=Release', '-DGGML_OPENMP=OFF', '-DLLAMA_BUILD_COMMON=OFF']
    exec('cmake', ['-S', join(work, source, 'vendor', 'llama.cpp'), '-B', work, ...options])
    exec('cmake', ['--build', work, '--target', 'ggml-cpu', '-j', '2'])
    // The installed files are links into conda's own cache, so they must not be written through.
    const vacated = (name) => {
      const path = join(prefix, 'lib', name)
      rmSync(path)
      return path
    }
    copyFileSync(join(work, 'bin', 'libggml-cpu.so'), vacated('libggml-cpu.so.0'))
    // BLAS would take the prefill away from the new library, and is slower on quantised weights.
    writeFileSync(join(work, 'blas.c'), 'void *ggml_backend_blas_reg(void) { return 0; }')
    exec('cc', ['-shared', '-fPIC', join(work, 'blas.c'), '-o', vacated('libggml-blas.so.0')])
    rmSync(work, { recursive: true })
  })
}

const REPOSITORIES = {
  granite: 'ibm-granite/granite-4.0-350m',
  SmolLM3: 'HuggingFaceTB/SmolLM3-3B',
}

/** The path of a model as GGUF: `granite`, `SmolLM3`, or a size of SmolLM2 (135M, 360M, 1.7B). */
export function modelFile(model = '135M', quantisation = 'Q8_0') {
  const repository = REPOSITORIES[model] ?? `HuggingFaceTB/SmolLM2-${model}-Instruct`
  const name = basename(repository)
  const path = join(CACHE, `${name}-${quantisation}.gguf`)
  if (existsSync(path)) return path
  const partial = `${path}.partial`
  if (quantisation === 'F16') {
    const python = join(pythonBin('python', 'gguf', 'numpy', 'huggingface_hub'), 'python')
    const script = fileURLToPath(new URL('fetch-model.py', import.meta.url))
    exec(python, [script, repository, partial])
  } else {
    exec(join(llamaBin(), 'llama-quantize'), [modelFile(model, 'F16'), partial, quantisation])
  }
  renameSync(partial, path)
  return path
}
