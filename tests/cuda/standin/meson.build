add_languages('cpp', native: false)

standin = shared_library('cuda',
  'contexts.cc',
  'fiber.cc',
  'grid.cc',
  'lacking.cc',
  'memory.cc',
  'module.cc',
  'streams.cc',
  soversion: 1,
  include_directories: [root_inc, 'include'],
  cpp_args: ['-Wno-unknown-pragmas', '-fno-strict-aliasing', '-fno-math-errno'],
  dependencies: [cuda_dep, dependency('threads')],
  override_options: 'cpp_std=c++17',
  gnu_symbol_visibility: 'hidden',
)
standin_dep = declare_dependency(link_with: standin, dependencies: cuda_dep)
standin_env = {'LD_LIBRARY_PATH': meson.current_build_dir()}
