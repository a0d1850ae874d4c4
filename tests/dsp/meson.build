foreach name : ['image', 'ops', 'resample', 'seam']
  test('dsp-' + name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach
