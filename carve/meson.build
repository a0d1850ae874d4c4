carve_deps = [
  dependency('openmp'),
  dependency('threads'),
  cc.find_library('m', required: false),
]

# Only these files are compiled for more than the baseline CPU.
carve_simd = []
simd_sources = {
  'avx2': ['dsp/x86/image_avx2.c', 'dsp/x86/seam_avx2.c', 'nn/x86/conv_avx2.c', 'nn/x86/transformer_avx2.c'],
  'avx512': ['dsp/x86/seam_avx512.c', 'nn/x86/conv_avx512.c', 'nn/x86/transformer_avx512.c'],
}
if host_machine.cpu_family() == 'x86_64'
  foreach name, flags : {'avx2': ['-mavx2', '-mfma'], 'avx512': ['-mavx512bw', '-mavx512vl']}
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
  'analysis/cues/background.c',
  'analysis/cues/edges.c',
  'analysis/cues/line_bank.c',
  'analysis/cues/lines.c',
  'analysis/cues/motion.c',
  'analysis/cues/saliency.c',
  'analysis/cut_detect.c',
  'analysis/flow.c',
  'analysis/global_motion.c',
  'analysis/highpass.c',
  'analysis/thumbnail.c',
  'analysis/tracker.c',
  'backend/buffer.c',
  'backend/frame_store.c',
  'backend/workspace.c',
  'base/arena.c',
  'base/format.c',
  'base/log.c',
  'base/options.c',
  'base/plane_copy.c',
  'base/thread_pool.c',
  'cpu/backend.c',
  'cpu/device.c',
  'cpu/exact_frame.c',
  'cpu/resample.c',
  'detect/bar_finder.c',
  'detect/text_finder.c',
  'dsp/column_bitmap.c',
  'dsp/dsp.c',
  'dsp/image_dsp.c',
  'dsp/seam_dsp.c',
  'engine.c',
  'exact/general_carver.c',
  'exact/mask_bias.c',
  'modes/exact.c',
  'modes/exact_view.c',
  'modes/planned.c',
  'modes/stages.c',
  'nn/conv_dsp.c',
  'nn/dinov2.c',
  'nn/model.c',
  'nn/transformer_dsp.c',
  'nn/yunet.c',
  'ops/lanczos.c',
  'plan/cells.c',
  'plan/compressibility.c',
  'plan/crop_path.c',
  'plan/line_constraints.c',
  'plan/mesh.c',
  'plan/outlook.c',
  'plan/planner.c',
  'plan/protection.c',
  'plan/reframe.c',
  'plan/seam_order.c',
  'plan/steady.c',
  'render/render.c',
  'seam/carve_plane.c',
  'seam/dp.c',
  'seam/general_dp.c',
  'seam/passes.c',
  'validate.c',
  'values/float_plane.c',
  'values/map.c',
  'values/plan.c',
  'view/overlay.c',
  'view/viewer.c',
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
  soversion: 0, # changes only if programs have to be rebuilt, which carve.h rules out
  install: true,
)
install_headers('carve.h', subdir: 'carve')
import('pkgconfig').generate(libcarve, description: 'Content-aware resizing of video frames')
