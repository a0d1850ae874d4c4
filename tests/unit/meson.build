# These judge where maps go, and take minutes in the slow builds, which leave them to the soak suite.
footage = ['cues', 'reframe', 'steady', 'steering']

foreach name : footage + ['engine', 'exact', 'kernels', 'render', 'team', 'wide']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: name in footage ? 'slow' : 'unit', protocol: 'tap', timeout: 300)
endforeach

wrapped = []
foreach name : ['malloc', 'calloc', 'aligned_alloc', 'posix_memalign', 'free', 'pthread_create']
  wrapped += '-Wl,--wrap=' + name
endforeach
test('memory', executable('memory', 'memory.c', dependencies: support_dep, link_args: wrapped),
  suite: 'unit', protocol: 'tap', timeout: 300)
