support_dep = declare_dependency(
  link_with: static_library('support',
    'support/agreement.c',
    'support/carving.c',
    'support/checkdsp.c',
    'support/clip.c',
    'support/device.c',
    'support/film.c',
    'support/picture.c',
    'support/composing.c', 'support/planning.c',
    'support/reference.c',
    'support/reference_planes.c',
    'support/rendering.c',
    'support/scene.c',
    'support/test.c',
    'support/video.c',
    dependencies: carve_dep,
  ),
  dependencies: carve_dep,
)

# With this, the engine reads the CPU quota from files under $MOCK_ROOT.
mock_quota_dep = declare_dependency(sources: files('support/mock_quota.c'),
  link_args: '-Wl,--wrap=carve_cpu_quota')

subdir('dsp')
subdir('nn')
subdir('unit')
subdir('detect')
subdir('behaviour')
subdir('golden')
subdir('cuda')
subdir('opencl')
subdir('element')
subdir('command')
subdir('fuzz')
subdir('bench')

# It bundles programs from several of the folders above. Sanitized ones would be too large.
if is_variable('cuda_frames_test') and get_option('b_sanitize') == 'none'
  test('gpu_check', find_program('cuda/gpu_check.sh'), args: meson.project_build_root(),
    suite: 'cuda', protocol: 'tap', timeout: 600,
    depends: [backdrop_test, bench_gpu, bytes_test, cuda_frames_test, formats_test, kernels_test,
              partners_test, plugin, renderer_test, skipping_test, standin])
endif
