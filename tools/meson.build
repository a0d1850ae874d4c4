gst_app_dep = dependency('gstreamer-app-1.0', include_type: 'system')

tools_args = [
  '-Wno-unused-parameter', # callbacks
  '-fno-sanitize=alignment', # GStreamer's byte reader
]
tools_deps = [
  element_dep,
  gst_app_dep,
  dependency('gstreamer-audio-1.0', include_type: 'system'),
  dependency('gstreamer-pbutils-1.0', include_type: 'system'),
]

# The fuzzers link this too.
tools_dep = declare_dependency(
  link_with: static_library('tools',
    'batch.c',
    'bitstream.c',
    'chain.c',
    'colorimetry.c',
    'containers.c',
    'convert.c',
    'gif.c',
    'job.c',
    'options.c',
    'output.c',
    'panes.c',
    'progress.c',
    'saved_plan.c',
    'source.c',
    'tracks.c',
    'video.c',
    c_args: tools_args,
    dependencies: tools_deps,
  ),
  dependencies: tools_deps,
)

command = executable('gst-seamcarve', 'main.c', c_args: [version_args, tools_args], dependencies: tools_dep,
  install: true)
install_man('gst-seamcarve.1')
