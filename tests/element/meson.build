gst_check_dep = dependency('gstreamer-check-1.0', required: get_option('gstreamer'), include_type: 'system')
if not (gst_video_dep.found() and gst_check_dep.found())
  subdir_done()
endif

harness_deps = [support_dep, gst_video_dep, gst_check_dep,
  dependency('gstreamer-controller-1.0', include_type: 'system')]
harness_dep = declare_dependency(
  sources: get_option('b_sanitize') == 'thread' ? files('glib_tsan.c') : [],
  link_with: static_library('harness', 'feeder.c', 'harness.c', 'ramp.c', c_args: '-Wno-unused-parameter',
    dependencies: harness_deps),
  compile_args: '-Wno-unused-parameter', # callbacks
  dependencies: harness_deps,
)

# The scanner could not load a sanitized plugin, so the tests scan for themselves, and only these.
few_plugins = meson.current_build_dir() / 'plugins'
system_plugins = []
foreach name : ['app', 'avi', 'coreelements', 'coretracers', 'jpeg', 'playback', 'png', 'typefindfunctions',
                'videoconvert', 'videoconvertscale', 'videofilter', 'videoscale', 'videotestsrc']
  system_plugins += dependency('gstreamer-1.0').get_variable('pluginsdir') / 'libgst' + name + '.so'
endforeach
run_command('mkdir', '-p', few_plugins, check: true)
run_command('ln', '-sf', system_plugins, few_plugins, check: true)

element_env = {
  'GST_PLUGIN_PATH_1_0': plugin_dir,
  'GST_PLUGIN_SYSTEM_PATH_1_0': few_plugins,
  'GST_REGISTRY_1_0': meson.current_build_dir() / 'registry.bin',
  'GST_REGISTRY_FORK': 'no',
  'GST_TRACERS': 'leaks',
  'G_SLICE': 'always-malloc',
}

foreach name : ['caps', 'composing', 'crops', 'detection', 'endurance', 'features', 'flow', 'plans', 'playback',
                'steadiness', 'steering', 'stress']
  program = executable(name, name + '.c', dependencies: harness_dep)
  test(name, program, suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)
  # The other programs choose their modes themselves.
  if name in ['caps', 'flow']
    test(name + '-exact', program, suite: 'element', protocol: 'tap', timeout: 300,
      env: element_env + {'TEST_MODE': 'exact'}, depends: plugin)
  endif
endforeach

test('metas',
  executable('metas', 'metas.c', c_args: analytics_args, dependencies: [harness_dep, gst_analytics_dep]),
  suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)

# This one links the element, to watch its calls to the engine, and so must not find the plugin.
test('handover',
  executable('handover', 'handover.c', c_args: analytics_args,
    link_args: '-Wl,--wrap=carve_send,--wrap=carve_add_detection',
    dependencies: [harness_dep, element_dep, gst_analytics_dep]),
  suite: 'element', protocol: 'tap', timeout: 300,
  env: element_env + {
    'GST_PLUGIN_PATH_1_0': few_plugins,
    'GST_REGISTRY_1_0': meson.current_build_dir() / 'handover-registry.bin',
  })

test('linked',
  executable('linked', 'linked.c', link_args: '-Wl,--wrap=carve_analyse',
    dependencies: [harness_dep, element_dep]),
  suite: 'element', protocol: 'tap', timeout: 300,
  env: element_env + {
    'GST_PLUGIN_PATH_1_0': few_plugins,
    'GST_REGISTRY_1_0': meson.current_build_dir() / 'linked-registry.bin',
  })

test('qos',
  executable('qos', 'qos.c', link_args: '-Wl,--wrap=carve_analyse,--wrap=carve_cpu_frame_carve',
    dependencies: [harness_dep, element_dep]),
  suite: 'element', protocol: 'tap', timeout: 300,
  env: element_env + {
    'GST_PLUGIN_PATH_1_0': few_plugins,
    'GST_REGISTRY_1_0': meson.current_build_dir() / 'qos-registry.bin',
  })

test('plan_files',
  executable('plan_files', 'plan_files.c', link_args: '-Wl,--wrap=carve_add_shot',
    dependencies: [harness_dep, element_dep]),
  suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)

test('mask_files',
  executable('mask_files', 'mask_files.c', 'mask_writer.c', dependencies: [harness_dep, element_dep, png_dep, jpeg_dep]),
  suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)

# This one also links the element, to act while it reads.
test('mask_loading',
  executable('mask_loading', 'mask_loading.c', 'mask_writer.c',
    link_args: '-Wl,--wrap=png_read_row,--wrap=carve_set_mask',
    dependencies: [harness_dep, element_dep, png_dep, jpeg_dep]),
  suite: 'element', protocol: 'tap', timeout: 300,
  env: element_env + {
    'GST_PLUGIN_PATH_1_0': few_plugins,
    'GST_REGISTRY_1_0': meson.current_build_dir() / 'mask-loading-registry.bin',
  })

if have_opencl
  # PoCL's LLVM replaces a thread's signal stack, which ASan would then try to unmap as its own.
  test('opencl', executable('opencl', 'opencl.c', dependencies: harness_dep),
    suite: 'element', protocol: 'tap', timeout: 300, depends: plugin,
    env: element_env + opencl_env + {'ASAN_OPTIONS': 'use_sigaltstack=0'})
endif

if have_cuda
  test('cuda', executable('cuda', 'cuda.c', dependencies: [harness_dep, standin_dep]),
    suite: 'element', protocol: 'tap', timeout: 300, env: element_env, depends: plugin)
endif

if have_cuda_memory
  rig_deps = [harness_dep, gst_cuda_dep]
  rig = static_library('rig', 'cuda_rig.c', dependencies: rig_deps)

  # This one takes whichever driver it finds, and so is also the check for real GPUs.
  cuda_frames_test = executable('cuda_frames', 'cuda_frames.c', link_with: rig, dependencies: rig_deps)
  test('cuda_frames', cuda_frames_test,
    suite: 'element', protocol: 'tap', timeout: 600, env: element_env + standin_env, depends: [plugin, standin])
  foreach name : ['cuda_caps', 'cuda_memory']
    test(name, executable(name, name + '.c', link_with: rig, dependencies: [rig_deps, standin_dep]),
      suite: 'element', protocol: 'tap', timeout: 600, env: element_env, depends: plugin)
  endforeach
endif
