foreach name : ['engine', 'exact', 'filters', 'render', 'thread_pool']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach

wrapped = []
foreach name : ['malloc', 'calloc', 'aligned_alloc', 'posix_memalign', 'free', 'pthread_create']
  wrapped += '-Wl,--wrap=' + name
endforeach
test('memory', executable('memory', 'memory.c', dependencies: support_dep, link_args: wrapped),
  suite: 'unit', protocol: 'tap', timeout: 300)
