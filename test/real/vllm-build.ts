import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { exec, installOnce } from '../live/provision.ts'
import { rigPython, wheelFolder } from '../rig/install.ts'
import { VLLM } from '../rig/start.ts'

/** What a dense model needs of `csrc/cpu`. PyTorch does its matrix products and its norms. */
const KERNELS = `utils cpu_isa cpu_attn block_table input_batch spec_decode_utils sampling_kernels
  topk_topp_sampler activation layernorm pos_encoding`.split(/\s+/)

function edit(path, ...changes) {
  let text = readFileSync(path, 'utf8')
  for (const [from, to] of changes) {
    const changed = text.replaceAll(from, to)
    if (changed === text) throw new Error(`${path} no longer holds ${from}`)
    text = changed
  }
  writeFileSync(path, text)
}

/** The `csrc` folder of vLLM's source distribution. pip reads its metadata, which takes these tools. */
function sourceFolder() {
  const bin = installOnce(`vllm-source-${VLLM.current}`, (prefix) => {
    const { python } = rigPython()
    const tools = ['pip', 'setuptools', 'setuptools-scm', 'setuptools-rust', 'wheel']
    const uv = join(dirname(python), 'uv')
    exec(uv, ['pip', 'install', '-p', python, '--target', join(prefix, 'tools'), ...tools])
    exec('env', [
      ...[`PYTHONPATH=${join(prefix, 'tools')}`, 'VLLM_TARGET_DEVICE=empty'],
      ...[`VLLM_VERSION_OVERRIDE=${VLLM.current}`, python, '-m', 'pip', 'download', '--no-deps'],
      ...['--no-build-isolation', '--no-binary', 'vllm', '-d', prefix, `vllm==${VLLM.current}`],
    ])
    const name = `vllm-${VLLM.current}`
    const archive = join(prefix, `${name}.tar.gz`)
    exec('tar', ['xzf', archive, '-C', prefix, '--strip-components=1', `${name}/csrc`])
  })
  return join(dirname(bin), 'csrc')
}

function buildKernels(work, library) {
  const { python } = rigPython()
  const [environment, cpu] = [dirname(dirname(python)), join(work, 'cpu')]
  // Attention is a template over head sizes and types. Both test models have heads of 64.
  edit(
    join(cpu, 'generate_cpu_attn_dispatch.py'),
    [/^HEAD_DIMS_32 = .*/gm, 'HEAD_DIMS_32 = [64]'],
    [/^HEAD_DIMS_16 = .*/gm, 'HEAD_DIMS_16 = []'],
  )
  exec(python, [join(cpu, 'generate_cpu_attn_dispatch.py')])
  edit(join(cpu, 'cpu_types_x86.hpp'), [
    /(define VLLM_DISPATCH_CASE_FLOATING_TYPES\(\.\.\.\).*\n.*\)) +\\\n.*\n.*/g,
    '$1',
  ])

  const sources = KERNELS.map((name) => readFileSync(join(cpu, `${name}.cpp`), 'utf8')).join('')
  edit(
    join(cpu, 'torch_bindings.cpp'),
    ['#if !defined(__x86_64__) && !defined(_M_X64)', '#if 1'],
    [
      /ops\.(?:def|impl)\([^;]*&(\w+)\);/g,
      (binding, name) => (sources.includes(` ${name}(`) ? binding : ''),
    ],
  )
  // As one file, PyTorch's headers are read once.
  const all = join(cpu, 'all.cpp')
  const includes = [...KERNELS, 'torch_bindings'].map((name) => `#include "${name}.cpp"\n`)
  writeFileSync(all, includes.join(''))
  const headers = ['', 'python3.12', 'torch/csrc/api/include']
  exec('g++', [
    ...'-std=c++20 -O2 -w -shared -fPIC -fopenmp -mavx2 -mfma -mf16c'.split(' '),
    ...['-DVLLM_CPU_EXTENSION', '-DVLLM_NUMA_DISABLED', '-DVLLM_STANDALONE_CPU_MRV2', `-I${work}`],
    ...headers.map((folder) => `-I${join(environment, 'include', folder)}`),
    ...[all, '-o', library, `-L${join(environment, 'lib')}`, '-ltorch_cpu', '-lc10', '-lsleef'],
    `-Wl,-rpath,${join(environment, 'lib')}`,
  ])
}

/**
 * The import path of a vLLM that runs a model on an AVX2 CPU: its wheel, and kernels compiled from
 * its source distribution. It needs g++ 12. The scheduler, the cache and the sampler are unchanged.
 */
export function cpuVllmPath() {
  const bin = installOnce(`vllm-cpu-${VLLM.current}`, (prefix) => {
    const work = join(prefix, 'work')
    cpSync(sourceFolder(), work, { recursive: true })
    buildKernels(work, join(prefix, 'libvllm-kernels.so'))
    rmSync(work, { recursive: true })
    cpSync(wheelFolder('vllm', VLLM.current), prefix, {
      recursive: true,
      filter: (path) => !path.endsWith('.installed'),
    })
    // On x86 it wants triton-cpu, which PyPI lacks. Other CPUs get a model runner that needs none.
    edit(
      join(prefix, 'vllm', 'platforms', 'cpu.py'),
      ['cls.get_cpu_architecture() == CpuArchEnum.X86 and not HAS_TRITON', 'False'],
      ['not HAS_TRITON and cls.get_cpu_architecture() != CpuArchEnum.X86', 'True'],
      [
        'def import_kernels(cls) -> None:',
        `$&\n        return torch.ops.load_library(${JSON.stringify(join(prefix, 'libvllm-kernels.so'))})`,
      ],
    )
  })
  return dirname(bin)
}
