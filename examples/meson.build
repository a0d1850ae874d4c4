examples = {'library': executable('library', 'library.c', include_directories: root_inc, link_with: libcarve)}
if gst_video_dep.found()
  foreach name : ['appsrc', 'camera', 'effect', 'player']
    examples += {name: executable(name, name + '.c',
      c_args: '-Wno-unused-parameter', # callbacks
      dependencies: [gst_video_dep, dependency('gstreamer-app-1.0', include_type: 'system'), cc.find_library('m', required: false)])}
  endforeach
endif
