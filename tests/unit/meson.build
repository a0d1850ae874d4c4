foreach name : ['engine', 'exact', 'kernels', 'render', 'steady', 'team', 'wide']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach
