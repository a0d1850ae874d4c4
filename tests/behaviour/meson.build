foreach name : ['cues', 'reframe', 'steady', 'steering']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'behaviour', protocol: 'tap', timeout: 600)
endforeach
