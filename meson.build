project('seamcarve', 'c',
  version: '0.4.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-ffp-contract=off', # or floats would round differently on CPUs that fuse multiply and add
  '-fno-math-errno', # or sqrtf does not vectorise
  cc.get_id() == 'clang' ? '-Wno-pass-failed' : [], # not every pixel op vectorises
  cc.get_supported_arguments('-Wno-missing-field-initializers', '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla'),
  language: 'c',
)
root_inc = include_directories('.')

subdir('cuda')
subdir('opencl')
subdir('carve')
subdir('models')
subdir('gst')
has_command = false
if gst_video_dep.found()
  subdir('tools')
endif
if get_option('tests')
  subdir('examples')
  subdir('tests')
endif
