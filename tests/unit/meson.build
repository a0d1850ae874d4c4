foreach name : ['cues', 'engine', 'exact', 'kernels', 'reframe', 'render', 'steady', 'steering', 'team', 'wide']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach
