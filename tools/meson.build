wanted = get_option('command')
tools_deps = [element_dep]
foreach name, version : {
  'libavformat': '58.76', # FFmpeg 4.4
  'libavcodec': '58.134',
  'libavfilter': '7.110',
  'libavutil': '56.70',
  'gstreamer-app-1.0': '1.20',
  'exiv2': '0.27',
  'libwebp': '1.0',
  'libwebpmux': '1.0',
  'zlib': '1.2',
}
  tools_deps += dependency(name, version: '>= ' + version, required: wanted, include_type: 'system')
  if not tools_deps[-1].found()
    subdir_done()
  endif
endforeach
# Exiv2 has only a C++ interface.
if not add_languages('cpp', native: false, required: wanted)
  subdir_done()
endif
has_command = true

tools_args = ['-Wno-unused-parameter'] # callbacks

# The fuzzers link this too.
tools_dep = declare_dependency(
  link_with: static_library('tools',
    'alpha.c',
    'batch.c',
    'bridge.c',
    'carver.c',
    'codecs.c',
    'containers.c',
    'convert.c',
    'decoder.c',
    'encoder.c',
    'ffmpeg_log.c',
    'filter.c',
    'head.c',
    'input.c',
    'job.c',
    'metadata.c',
    'muxer.c',
    'options.c',
    'output.c',
    'panes.c',
    'picture_chunks.c',
    'picture_tags.cc',
    'pixels.c',
    'presentation.c',
    'preview.c',
    'progress.c',
    'properties.c',
    'recipe.c',
    'shapes.c',
    'side_data.c',
    'sound.c',
    'source.c',
    'stills.c',
    'subtitles.c',
    'target.c',
    'timeline.c',
    'track.c',
    'tracks.c',
    'truncation.c',
    'values.c',
    'writer.c',
    c_args: tools_args,
    override_options: 'cpp_std=c++17',
    dependencies: tools_deps,
  ),
  dependencies: tools_deps,
)

command = executable('gst-seamcarve', 'main.c', c_args: [version_args, tools_args], dependencies: tools_dep,
  link_language: 'cpp', install: true)
install_man('gst-seamcarve.1')
