foreach name : ['cues', 'reframe', 'steady', 'steering']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'slow', protocol: 'tap', timeout: 300)
endforeach
