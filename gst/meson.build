gst_video_dep = dependency('gstreamer-video-1.0', version: '>= 1.20',
  required: get_option('gstreamer'), include_type: 'system')
if not gst_video_dep.found()
  subdir_done()
endif

json_dep = dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system')
png_dep = dependency('libpng', version: '>= 1.6.32', include_type: 'system')
jpeg_dep = dependency('libjpeg', include_type: 'system')
gst_analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24', required: false,
  include_type: 'system')
analytics_args = gst_analytics_dep.found() ? ['-DHAVE_GST_ANALYTICS'] : []

# The command links this too, so that it needs no plugin path.
element = static_library('element',
  'gstseamcarve.c',
  'gstseamcarveanalytics.c',
  'gstseamcarvecaps.c',
  'gstseamcarveconfig.c',
  'gstseamcarvecrop.c',
  'gstseamcarvedetect.c',
  'gstseamcarveenums.c',
  'gstseamcarveerror.c',
  'gstseamcarveexif.c',
  'gstseamcarvejson.c',
  'gstseamcarvemask.c',
  'gstseamcarvemaskfile.c',
  'gstseamcarvemaskjpeg.c',
  'gstseamcarvemasklevels.c',
  'gstseamcarvemaskpng.c',
  'gstseamcarvemaskreader.c',
  'gstseamcarvememory.c',
  'gstseamcarvemessage.c',
  'gstseamcarveoptions.c',
  'gstseamcarveorientation.c',
  'gstseamcarveoverlay.c',
  'gstseamcarvepanes.c',
  'gstseamcarvepartners.c',
  'gstseamcarveplan.c',
  'gstseamcarveplanformat.c',
  'gstseamcarveplanreader.c',
  'gstseamcarveplanwriter.c',
  'gstseamcarveprops.c',
  'gstseamcarveqos.c',
  'gstseamcarvequeue.c',
  'gstseamcarveroi.c',
  'gstseamcarvesize.c',
  'gstseamcarvewatchdog.c',
  c_args: [analytics_args, '-Wno-unused-parameter'], # virtual methods
  dependencies: [carve_dep, gst_video_dep, gst_analytics_dep, json_dep, png_dep, jpeg_dep],
  gnu_symbol_visibility: 'hidden',
)
element_dep = declare_dependency(link_with: element, dependencies: [carve_dep, gst_video_dep])
version_args = [
  '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version()),
]

plugin = shared_module('gstseamcarve', 'plugin.c',
  c_args: [version_args, '-DORIGIN="@0@"'.format(get_option('package-origin'))],
  dependencies: element_dep,
  link_args: '-Wl,--exclude-libs,ALL',
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
plugin_dir = meson.current_build_dir()
