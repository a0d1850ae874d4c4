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

# Its headers include the toolkit's.
gst_cuda_option = get_option('cuda-memory').require(have_cuda,
  error_message: 'CUDA memory needs the CUDA back end')
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: '>= 1.22', required: gst_cuda_option,
  include_type: 'system')
have_cuda_memory = gst_cuda_dep.found()
if have_cuda_memory
  gst_cuda_dep = declare_dependency(compile_args: '-DGST_USE_UNSTABLE_API',
    dependencies: [gst_cuda_dep, cuda_dep])
  have_cuda_memory = cc.check_header('gst/cuda/gstcudautils.h', dependencies: gst_cuda_dep,
    required: gst_cuda_option)
endif
summary('CUDA memory in the plugin', have_cuda_memory ? 'yes'
  : 'no (it needs the CUDA back end, and the headers of gstreamer-cuda-1.0)')

element_args = [analytics_args, '-Wno-unused-parameter'] # virtual methods

# The command links this too, so that it needs no plugin path.
element = static_library('element',
  'gstseamcarve.c',
  'gstseamcarveanalytics.c',
  'gstseamcarvebackend.c',
  'gstseamcarvecaps.c',
  'gstseamcarveconfig.c',
  'gstseamcarvecrop.c',
  'gstseamcarvedetect.c',
  'gstseamcarveenums.c',
  'gstseamcarveerror.c',
  'gstseamcarveexif.c',
  'gstseamcarveframe.c',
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
  'gstseamcarvepools.c',
  'gstseamcarveprops.c',
  'gstseamcarveqos.c',
  'gstseamcarvequeue.c',
  'gstseamcarveroi.c',
  'gstseamcarvesize.c',
  'gstseamcarvewatchdog.c',
  c_args: element_args,
  dependencies: [carve_dep, gst_video_dep, gst_analytics_dep, json_dep, png_dep, jpeg_dep],
  gnu_symbol_visibility: 'hidden',
)
# The command's frames are in system memory, so it does without the CUDA library, and the OpenGL
# libraries that come with that.
no_cuda = static_library('no-cuda', 'gstseamcarvenocuda.c', c_args: element_args,
  dependencies: [carve_dep, gst_video_dep], gnu_symbol_visibility: 'hidden')
element_dep = declare_dependency(link_with: [element, no_cuda], dependencies: [carve_dep, gst_video_dep])
plugin_dep = element_dep
if have_cuda_memory
  plugin_dep = declare_dependency(
    link_with: [element, static_library('cuda-memory', 'gstseamcarvecuda.c', c_args: element_args,
      dependencies: [carve_dep, gst_cuda_dep], gnu_symbol_visibility: 'hidden')],
    dependencies: [carve_dep, gst_video_dep],
  )
endif

version_args = [
  '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version()),
]

plugin = shared_module('gstseamcarve', 'plugin.c',
  c_args: [version_args, '-DORIGIN="@0@"'.format(get_option('package-origin'))],
  dependencies: plugin_dep,
  link_args: '-Wl,--exclude-libs,ALL',
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
)
plugin_dir = meson.current_build_dir()
