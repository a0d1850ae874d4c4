gst_check_dep = dependency('gstreamer-check-1.0', required: get_option('gstreamer'), include_type: 'system')
if not (gst_video_dep.found() and gst_check_dep.found())
  subdir_done()
endif

rig_deps = [support_dep, gst_video_dep, gst_check_dep]
rig_dep = declare_dependency(
  sources: get_option('b_sanitize') == 'thread' ? files('glib_tsan.c') : [],
  link_with: static_library('rig', 'feeder.c', 'rig.c', c_args: '-Wno-unused-parameter',
    dependencies: rig_deps),
  compile_args: '-Wno-unused-parameter', # callbacks
  dependencies: rig_deps,
)

element_env = {
  'GST_PLUGIN_PATH_1_0': plugin_dir,
  # A registry of its own, from a few modules. The scanner could not load a sanitized plugin.
  'GST_PLUGIN_LOADING_WHITELIST': 'gstreamer:gst-plugins-base:avi:png:jpeg:seamcarve',
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
  'GST_REGISTRY_FORK': 'no',
  'GST_TRACERS': 'leaks',
  'G_SLICE': 'always-malloc',
}

foreach name : ['caps', 'endurance', 'flow', 'playback', 'steadiness', 'steering', 'storm']
  test(name, executable(name, name + '.c', dependencies: rig_dep),
    suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)
endforeach
if have_cuda
  test('cuda', executable('cuda', 'cuda.c', dependencies: [rig_dep, standin_dep]),
    suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)
endif
