# These only judge where maps go, in plain C, and would take minutes in the slow builds.
footage = ['reframe', 'steady']

foreach name : footage + ['cues', 'engine', 'exact', 'kernels', 'render', 'steering', 'team', 'wide']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: name in footage ? 'footage' : 'unit', protocol: 'tap', timeout: 300)
endforeach

wrapped = []
foreach name : ['malloc', 'calloc', 'aligned_alloc', 'posix_memalign', 'free', 'pthread_create']
  wrapped += '-Wl,--wrap=' + name
endforeach
test('memory', executable('memory', 'memory.c', dependencies: support_dep, link_args: wrapped),
  suite: 'unit', protocol: 'tap', timeout: 300)
