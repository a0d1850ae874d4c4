golden = executable('golden', 'golden.c', 'footage.c', dependencies: support_dep)
test('golden', golden, suite: 'unit', protocol: 'tap', timeout: 600,
  env: {'TEST_CHECKSUMS': meson.current_source_dir() / 'checksums.txt'})
