foreach name : ['cues', 'detectors', 'reframe', 'steady', 'steering']
  test(name == 'detectors' ? 'behaviour-detectors' : name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'behaviour', protocol: 'tap', timeout: 600)
endforeach
