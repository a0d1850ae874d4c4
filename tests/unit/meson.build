foreach name : ['engine', 'exact', 'filters', 'glimpses', 'planner', 'planner_detections', 'render', 'thread_pool',
                'tracker']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach

foreach name : ['composer', 'general_dp', 'keys', 'panes', 'recording', 'shot_list']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach

renderer_test = executable('renderer', 'renderer.c', dependencies: support_dep)
test('renderer', renderer_test, suite: 'unit', protocol: 'tap', timeout: 300)
backdrop_test = executable('backdrop', 'backdrop.c', dependencies: support_dep)
test('backdrop', backdrop_test, suite: 'unit', protocol: 'tap', timeout: 300)
formats_test = executable('pixel_formats', 'pixel_formats.c', dependencies: support_dep)
test('pixel_formats', formats_test, suite: 'unit', protocol: 'tap', timeout: 300)

# These count the frames that are analysed.
partners_test = executable('partners', 'partners.c', dependencies: support_dep,
  link_args: '-Wl,--wrap=carve_analyse')
test('partners', partners_test, suite: 'unit', protocol: 'tap', timeout: 300)
test('two_passes', executable('two_passes', 'two_passes.c', dependencies: support_dep,
    link_args: '-Wl,--wrap=carve_analyse'),
  suite: 'unit', protocol: 'tap', timeout: 300)

skipping_test = executable('skipping', 'skipping.c', dependencies: support_dep,
  link_args: '-Wl,--wrap=carve_render,--wrap=carve_cpu_frame_carve,--wrap=carve_general_resize')
test('skipping', skipping_test, suite: 'unit', protocol: 'tap', timeout: 300)

test('interface', executable('interface', 'interface.c', dependencies: support_dep,
    c_args: '-DVERSION="@0@"'.format(meson.project_version())),
  suite: 'unit', protocol: 'tap', timeout: 300)
test('exports', find_program('exports.sh'), args: [libcarve, files('../../carve/carve.h')],
  suite: 'unit', protocol: 'tap')

wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'posix_memalign', 'free',
                'pthread_create']
  wrapped += '-Wl,--wrap=' + name
endforeach
test('memory', executable('memory', 'memory.c', dependencies: support_dep, link_args: wrapped),
  suite: 'unit', protocol: 'tap', timeout: 300)

test('cpu_quota', executable('cpu_quota', 'cpu_quota.c', dependencies: [support_dep, mock_quota_dep]),
  suite: 'unit', protocol: 'tap')

# Programs that come to have libcarve in three ways.
hosts = []
foreach name, more : {'linked': [[], libcarve, []], 'openmp': [[], libcarve, dependency('openmp')],
                      'loading': ['-DLOADS', [], cc.find_library('dl', required: false)]}
  hosts += executable('host-' + name, 'host.c', c_args: more[0], link_with: more[1],
    dependencies: more[2], include_directories: root_inc)
endforeach
if not meson.is_cross_build()
  test('affinity', find_program('affinity.sh'), args: [libcarve, hosts], suite: 'unit', protocol: 'tap')
endif
