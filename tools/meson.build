gst_app_dep = dependency('gstreamer-app-1.0', include_type: 'system')

command = executable('gst-seamcarve',
  'batch.c',
  'colours.c',
  'containers.c',
  'convert.c',
  'faces.c',
  'gif.c',
  'job.c',
  'main.c',
  'options.c',
  'output.c',
  'progress.c',
  'source.c',
  'tracks.c',
  'video.c',
  c_args: [
    version_args,
    '-Wno-unused-parameter', # callbacks
    '-fno-sanitize=alignment', # GStreamer's byte reader
  ],
  dependencies: [
    element_dep,
    gst_app_dep,
    dependency('gstreamer-audio-1.0', include_type: 'system'),
    dependency('gstreamer-pbutils-1.0', include_type: 'system'),
  ],
  install: true,
)
install_man('gst-seamcarve.1')
