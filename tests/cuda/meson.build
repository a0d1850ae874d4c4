if not have_cuda
  subdir_done()
endif

subdir('standin')

# This one takes whichever driver it finds, and so is also the check for real GPUs.
test('bytes', executable('bytes', 'bytes.c', dependencies: [support_dep, cuda_dep]),
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)

test('cuda-renderer', renderer_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-backdrop', backdrop_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-pixel_formats', formats_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-partners', partners_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)
test('cuda-skipping', skipping_test, args: '--cuda',
  suite: 'cuda', protocol: 'tap', timeout: 600, env: standin_env, depends: standin)

foreach name : ['auto', 'host', 'standin']
  test(name, executable('test-' + name, name + '.c', dependencies: [support_dep, standin_dep]),
    suite: 'cuda', protocol: 'tap', timeout: 600)
endforeach
