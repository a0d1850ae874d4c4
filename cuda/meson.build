# Sets cuda_sources and cuda_dep, for libcarve. Nothing of CUDA's is linked: the kernels are one
# fatbin, which the driver loads.

cuda_architectures = ['75', '80', '90', '120']

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
if have_cuda and get_option('cuda').auto() and meson.is_cross_build()
  have_cuda = false
endif
if have_cuda
  known = run_command(nvcc, '--list-gpu-code', check: false).stdout().split()
  have_cuda = get_option('cuda').require('sm_' + cuda_architectures[-1] in known,
    error_message: 'nvcc 12.8 or later is needed').allowed()
endif
summary('CUDA back end', have_cuda ? 'yes' : 'no, CPU only (it needs nvcc 12.8 or later)')

if not have_cuda
  cuda_sources = files('stub.c')
  cuda_dep = declare_dependency()
  subdir_done()
endif

fs = import('fs')
nvcc_dir = fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip())
bin2c = find_program(nvcc_dir / 'bin2c', 'bin2c')

cuda_include = []
foreach dir : ['include', 'targets' / host_machine.cpu_family() + '-linux' / 'include']
  if fs.exists(fs.parent(nvcc_dir) / dir / 'cuda.h') and fs.parent(nvcc_dir) != '/usr'
    cuda_include += ['-isystem', fs.parent(nvcc_dir) / dir]
  endif
endforeach

nvcc_args = ['-fatbin', '-std=c++17', '-lineinfo', '-I', meson.project_source_root(),
             '-Xptxas', '-warn-spills,-warn-lmem-usage']
foreach arch : cuda_architectures
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
endforeach
# PTX for the oldest, which the driver can compile for any other.
nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(cuda_architectures[0])
if get_option('werror')
  nvcc_args += ['-Werror', 'all-warnings']
endif

fatbin = custom_target('fatbin',
  input: 'kernels/kernels.cu',
  output: 'kernels.fatbin',
  depfile: 'kernels.d',
  command: [nvcc, nvcc_args, '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
)
fatbin_h = custom_target('fatbin.h',
  input: fatbin,
  output: 'fatbin.h',
  capture: true,
  command: [bin2c, '--const', '--static', '--type', 'longlong', '--name', 'carve_cuda_fatbin', '@INPUT@'],
)

cuda_sources = [files('backend.c', 'device.c', 'driver.c', 'exact_frame.c', 'gpu.c', 'launch.c', 'stream.c'), fatbin_h]
cuda_dep = declare_dependency(
  compile_args: cuda_include + ['-DCARVE_CUDA_OLDEST=75'],
  dependencies: cc.find_library('dl', required: false),
)
