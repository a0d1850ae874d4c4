carve_deps = [
  dependency('openmp'),
  dependency('threads'),
  cc.find_library('m', required: false),
]

# Only these files are compiled for more than the baseline CPU.
carve_simd = []
simd_sources = {'avx2': ['x86/avx2.c', 'x86/wide_avx2.c'], 'avx512': ['x86/avx512.c']}
if host_machine.cpu_family() == 'x86_64'
  foreach name, flags : {'avx2': ['-mavx2'], 'avx512': ['-mavx512bw', '-mavx512vl']}
    carve_simd += static_library('carve-' + name, simd_sources[name],
      c_args: flags + ['-mbmi', '-mbmi2'],
      include_directories: root_inc,
      gnu_symbol_visibility: 'hidden',
    )
  endforeach
endif

# The plugin links this, so that it loads from any prefix, and the tests do to reach the internals.
carve_static = static_library('carve-static',
  'analysis/analyser.c',
  'analysis/background.c',
  'analysis/camera.c',
  'analysis/edges.c',
  'analysis/field.c',
  'analysis/flow.c',
  'analysis/line_bank.c',
  'analysis/lines.c',
  'analysis/motion.c',
  'analysis/saliency.c',
  'analysis/shots.c',
  'analysis/texture.c',
  'analysis/thumbnail.c',
  'analysis/tracker.c',
  'arena.c',
  'check.c',
  'columns.c',
  'context.c',
  'copy.c',
  'cpu.c',
  'cpu_search.c',
  'cpu_wide.c',
  'engine.c',
  'exact.c',
  'exact_mode.c',
  'filters.c',
  'format.c',
  'guided.c',
  'kernels.c',
  'mask.c',
  'narrow.c',
  'places.c',
  'render.c',
  'resample.c',
  'seams.c',
  'steady/cells.c',
  'steady/guard.c',
  'steady/map.c',
  'steady/operator.c',
  'steady/order.c',
  'steady/plan.c',
  'steady/show.c',
  'steady/slack.c',
  'steady/steady.c',
  'steady/stiffen.c',
  'steady/view.c',
  'team.c',
  'wide_kernels.c',
  cuda_sources,
  include_directories: root_inc,
  dependencies: [carve_deps, cuda_dep],
  link_whole: carve_simd,
  gnu_symbol_visibility: 'hidden',
)
carve_dep = declare_dependency(
  link_with: carve_static,
  include_directories: root_inc,
  dependencies: carve_deps,
)

libcarve = shared_library('carve',
  link_whole: carve_static,
  dependencies: carve_deps,
  version: meson.project_version(),
  install: true,
)
install_headers('carve.h', subdir: 'carve')
import('pkgconfig').generate(libcarve, description: 'Content-aware resizing of video frames')
