if not have_opencl
  subdir_done()
endif

# PoCL keeps the kernels that it has compiled here, rather than in the user's home.
opencl_env = {'POCL_CACHE_DIR': meson.current_build_dir() / 'cache'}

opencl_bytes = executable('bytes', 'bytes.c', dependencies: support_dep)
test('opencl-bytes', opencl_bytes, suite: 'opencl', protocol: 'tap', timeout: 600, env: opencl_env)
foreach name, program : {'golden': golden, 'renderer': renderer_test, 'backdrop': backdrop_test,
                         'pixel_formats': formats_test, 'partners': partners_test, 'skipping': skipping_test}
  test('opencl-' + name, program, args: '--opencl', suite: 'opencl', protocol: 'tap', timeout: 1800,
    env: opencl_env + golden_env)
endforeach

spy_dep = declare_dependency(sources: files('spy.c'), link_args: '-Wl,--wrap=dlsym', dependencies: [support_dep, opencl_dep])
test('opencl-host', executable('host', 'host.c', dependencies: spy_dep),
  suite: 'opencl', protocol: 'tap', timeout: 600, env: opencl_env)

# Oclgrind has its own checks of memory, and a build with sanitizers would only repeat them.
races = executable('races', 'races.c', dependencies: spy_dep)
oclgrind = '/usr/lib/oclgrind/liboclgrind-rt-icd.so'
if fs.is_file(oclgrind) and get_option('b_sanitize') == 'none'
  test('opencl-races', races, suite: 'opencl', protocol: 'tap', timeout: 600, env: {
    'OCL_ICD_VENDORS': oclgrind,
    'OCLGRIND_LOG': meson.current_build_dir() / 'oclgrind.log',
    'OCLGRIND_CHECK_API': '1',
    'OCLGRIND_DATA_RACES': '1',
    'OCLGRIND_UNIFORM_WRITES': '1', # a race counts even if both write the same
  })
endif

# Mesa's Rusticl takes a kernel's arguments apart, as the drivers of GPUs do, and PoCL does not.
rusticl = '/etc/OpenCL/vendors/rusticl.icd'
if fs.is_file(rusticl) and get_option('b_sanitize') == 'none'
  test('opencl-rusticl', opencl_bytes, args: 'steered_reframe_mode_matches_the_cpu', suite: 'opencl',
    protocol: 'tap', timeout: 600,
    env: {'OCL_ICD_VENDORS': rusticl, 'RUSTICL_ENABLE': 'llvmpipe', 'LP_CL': '1',
          'MESA_SHADER_CACHE_DIR': meson.current_build_dir() / 'mesa-cache'})
endif
