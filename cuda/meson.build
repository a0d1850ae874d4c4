# Sets have_cuda, and cuda_sources and cuda_dep for libcarve. Nothing of CUDA's is linked: the
# kernels are one fatbin, which the driver loads.

fs = import('fs')

# Architectures are compute capabilities times ten.
cuda_minimum = 60 # the first whose blocks can all wait for each other, in grid.sync()
# Jetson's Xavier, Orin and Thor. Thor is 101 in CUDA 12, and from CUDA 13 a family of its own.
cuda_jetsons = [72, 87, 101]

# Why the back end cannot be built. Each step below runs only while this is empty.
cuda_problem = ''

nvcc_program = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
if get_option('cuda').disabled()
  cuda_problem = '-Dcuda=disabled'
elif not nvcc_program.found()
  cuda_problem = 'nvcc was not found'
elif get_option('cuda').auto() and meson.is_cross_build()
  cuda_problem = 'a cross build needs -Dcuda=enabled'
elif get_option('tests') and not add_languages('cpp', native: false, required: false)
  cuda_problem = 'its tests need a C++ compiler'
endif

if cuda_problem == ''
  # Through env, an nvcc that cannot even start gives an exit status rather than stopping Meson.
  # The variables that steer nvcc keep the values with which it is probed, as CFLAGS does.
  nvcc = ['env']
  foreach name : ['NVCC_CCBIN', 'NVCC_PREPEND_FLAGS', 'NVCC_APPEND_FLAGS']
    value = run_command('printenv', name, check: false).stdout().strip()
    nvcc += value == '' ? [] : name + '=' + value
  endforeach
  nvcc += nvcc_program.full_path()

  # It prints "Cuda compilation tools, release 12.4, V12.4.131".
  answer = run_command(nvcc, '--version', check: false)
  parts = answer.stdout().split(', release ')
  nvcc_version = parts.get(1, '').split(',')[0]
  nvcc_name = 'nvcc ' + nvcc_version
  if answer.returncode() != 0
    cuda_problem = '@0@ does not run: exit status @1@'.format(nvcc[-1], answer.returncode())
  elif not nvcc_version.version_compare('>= 1')
    cuda_problem = nvcc[-1] + ' does not give its version'
  elif nvcc_version.version_compare('< 12.0')
    cuda_problem = nvcc_name + ' is older than 12.0'
  endif
endif

# A card runs the machine code of any earlier member of its family (its major version), so the
# first of each is enough. NVIDIA does not promise that for a Jetson, so each has code of its own,
# made from its family's PTX. The list is in no order, and may have names such as sm_90a.
if cuda_problem == ''
  listed = run_command(nvcc, '--list-gpu-code', check: false).stdout().split()
  cuda_families = []
  cuda_codes = []
  gencode_args = []
  foreach arch : range(cuda_minimum, 1000)
    code = 'sm_@0@'.format(arch)
    if code not in listed
      continue
    elif cuda_families.length() == 0 or arch / 10 > cuda_families[-1] / 10
      cuda_families += arch
    elif arch not in cuda_jetsons
      continue
    endif
    cuda_codes += code
    gencode_args += '-gencode=arch=compute_@0@,code=@1@'.format(cuda_families[-1], code)
  endforeach
  if cuda_codes.length() == 0
    cuda_problem = '@0@ lists no architecture from sm_@1@ on'.format(nvcc_name, cuda_minimum)
  endif
endif

if cuda_problem == ''
  nvcc_args = [
    '-fatbin', '-std=c++17', '-lineinfo', '-I', meson.project_source_root(),
    '-Xfatbin', '-compress-all',
    '-Wno-deprecated-gpu-targets',
    # The driver compiles this PTX for cards that are newer than nvcc.
    '-gencode=arch=compute_@0@,code=compute_@0@'.format(cuda_families[-1]),
  ]
  # A spill costs only speed, and depends on the nvcc and the architecture, so it is never an error.
  if get_option('werror')
    nvcc_args += ['-Werror', 'all-warnings']
  else
    nvcc_args += ['-Xptxas', '-warn-spills,-warn-lmem-usage']
  endif

  # The probe makes all its machine code from one PTX, since each PTX takes a second or two.
  probe_fatbin = meson.current_build_dir() / 'probe.fatbin'
  probe_command = [nvcc, nvcc_args, '-o', probe_fatbin, files('probe.cu')]
  foreach code : cuda_codes
    probe_command += '-gencode=arch=compute_@0@,code=@1@'.format(cuda_families[0], code)
  endforeach
  run_command('rm', '-f', probe_fatbin, check: true)
  answer = run_command(probe_command, check: false)
  if answer.returncode() != 0 and answer.stderr().contains('mathcalls.h')
    # glibc 2.41 added cospi(), and 2.42 rsqrt(), which older toolkits declare in their own way.
    # The kernels use neither, and glibc hides them without _GNU_SOURCE.
    without_gnu = ['-Xcompiler', '-U_GNU_SOURCE,-D_DEFAULT_SOURCE']
    nvcc_args += without_gnu
    probe_command += without_gnu
    answer = run_command(probe_command, check: false)
  endif
  if answer.returncode() != 0
    # The first error, or else the first line. All of them are in Meson's log.
    complaint = ''
    foreach line : (answer.stderr() + answer.stdout()).strip().split('\n')
      if complaint == '' or (line.contains('error') and not complaint.contains('error'))
        complaint = line.strip()
      endif
    endforeach
    cuda_problem = '@0@ cannot compile a kernel: @1@'.format(nvcc_name,
      complaint != '' ? complaint : 'exit status @0@'.format(answer.returncode()))
  elif not fs.is_file(probe_fatbin)
    cuda_problem = nvcc_name + ' writes no fatbin'
  endif
endif

# The nvcc that was found may be a link or a script, so ask it where the rest of its toolkit is.
if cuda_problem == ''
  nvcc_dir = fs.parent(nvcc[-1])
  cuda_include = []
  foreach line : run_command(probe_command, '--dryrun', check: false).stderr().split('\n')
    if line.startswith('#$ _HERE_=')
      nvcc_dir = line.substring(10)
    elif line.startswith('#$ INCLUDES=')
      foreach word : line.split('"')
        dir = word.substring(2)
        # Naming /usr/include would break the C++ library's #include_next.
        if word.startswith('-I') and fs.is_file(dir / 'cuda.h') and not fs.is_samepath(dir, '/usr/include')
          cuda_include += ['-isystem', dir]
        endif
      endforeach
    endif
  endforeach

  # The host code takes the oldest driver that it accepts from CUDA_VERSION.
  cuda_major = nvcc_version.split('.')[0]
  header_check = '''#include <cuda.h>
    _Static_assert(CUDA_VERSION / 1000 == @0@, "cuda.h is of another version");'''.format(cuda_major)
  bin2c = find_program(nvcc_dir / 'bin2c', 'bin2c', required: false)
  bin2c_args = ['--const', '--static', '--type', 'longlong', '--name', 'carve_cuda_fatbin']
  if not cc.compiles(header_check, args: cuda_include, name: 'cuda.h')
    cuda_problem = 'the C compiler finds no usable cuda.h of CUDA ' + cuda_major
  elif not bin2c.found()
    cuda_problem = nvcc_name + ' has no bin2c'
  else
    answer = run_command('env', bin2c.full_path(), bin2c_args, probe_fatbin, check: false)
    if answer.returncode() != 0 or not answer.stdout().contains('carve_cuda_fatbin')
      cuda_problem = bin2c.full_path() + ' does not work'
    endif
  endif
endif

have_cuda = cuda_problem == ''
if not have_cuda
  if get_option('cuda').enabled()
    error('The CUDA back end cannot be built: ' + cuda_problem)
  endif
  summary('CUDA back end', 'no, CPU only (@0@)'.format(cuda_problem))
  cuda_sources = files('stub.c')
  cuda_dep = declare_dependency()
  subdir_done()
endif
summary('CUDA back end', 'yes (@0@: @1@)'.format(nvcc_name, ' '.join(cuda_codes)))

fatbin = custom_target('fatbin',
  input: 'kernels/kernels.cu',
  output: 'kernels.fatbin',
  depfile: 'kernels.d',
  command: [nvcc, nvcc_args, gencode_args, '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
)
fatbin_h = custom_target('fatbin.h',
  input: fatbin,
  output: 'fatbin.h',
  capture: true,
  command: [bin2c, bin2c_args, '@INPUT@'],
)

cuda_sources = [files('backend.c', 'device.c', 'driver.c', 'exact_frame.c', 'gpu.c', 'launch.c', 'stream.c'), fatbin_h]
cuda_dep = declare_dependency(
  compile_args: cuda_include + ['-DCARVE_CUDA_OLDEST=@0@'.format(cuda_families[0])],
  dependencies: cc.find_library('dl', required: false),
)
