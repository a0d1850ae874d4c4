golden = executable('golden', 'golden.c', 'footage.c', dependencies: support_dep)
golden_env = {'TEST_CHECKSUMS': meson.current_source_dir() / 'checksums.txt'}
# It takes minutes under emulation, so it starts first.
test('golden', golden, suite: 'unit', protocol: 'tap', timeout: 1800, priority: 1,
  env: golden_env)
