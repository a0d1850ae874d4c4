foreach name : ['image', 'ops', 'seam']
  test('dsp-' + name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap', timeout: 300)
endforeach
