bench_dep = declare_dependency(
  link_with: static_library('bench', 'bench.c', 'cases.c', dependencies: support_dep),
  dependencies: support_dep,
)

executable('bench-background', 'background.c', dependencies: bench_dep)
executable('bench-energies', 'energies.c', dependencies: bench_dep)
executable('bench-layouts', 'layouts.c', dependencies: bench_dep)
executable('bench-machine', 'machine.c', dependencies: bench_dep)
executable('bench-stills', 'stills.c', dependencies: bench_dep)
if have_cuda
  bench_gpu = executable('bench-gpu', 'gpu.c', dependencies: [bench_dep, cuda_dep])
endif
if have_opencl
  executable('bench-opencl', 'opencl.c', dependencies: bench_dep)
endif
if cc.has_function('mallinfo2')
  executable('bench-stream', 'stream.c', dependencies: bench_dep)
endif

lqr_dep = dependency('lqr-1', required: false, include_type: 'system')
if lqr_dep.found()
  executable('bench-peer', 'peer.c', dependencies: [bench_dep, lqr_dep])
endif

scaler_deps = [
  dependency('libswscale', required: false, include_type: 'system'),
  dependency('zimg', required: false, include_type: 'system'),
]
if gst_video_dep.found() and gst_check_dep.found() and scaler_deps[0].found() and scaler_deps[1].found()
  executable('bench-scale', 'scale.c', 'scalers.c',
    dependencies: [bench_dep, gst_video_dep, gst_check_dep, scaler_deps])
endif
