# This one brings its own nvccs. A build with sanitizers would only repeat it.
nvcc_python = find_program('/usr/bin/python3', 'python3', required: false)
if nvcc_python.found() and not meson.is_cross_build() and get_option('b_sanitize') == 'none'
  test('nvcc', nvcc_python, args: files('nvcc.py'), suite: 'cuda', protocol: 'tap', timeout: 300,
    env: {'BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': meson.project_source_root() / 'tests/command'})
endif

if not have_cuda
  subdir_done()
endif

subdir('standin')

# These take whichever driver they find, and so are also part of the check for real GPUs.
bytes_test = executable('bytes', 'bytes.c', dependencies: [support_dep, cuda_dep])
test('bytes', bytes_test,
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
kernels_test = executable('kernels', 'kernels.c', link_args: '-Wl,--wrap=carve_cuda_driver_load',
  dependencies: [support_dep, cuda_dep])
test('kernels', kernels_test,
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)

test('cuda-renderer', renderer_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-backdrop', backdrop_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-pixel_formats', formats_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-partners', partners_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-skipping', skipping_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)

foreach name : ['auto', 'frame_memory', 'host', 'standin']
  test(name, executable('test-' + name, name + '.c', dependencies: [support_dep, standin_dep]),
    suite: 'cuda', protocol: 'tap', timeout: 600)
endforeach
