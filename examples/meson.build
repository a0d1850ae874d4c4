examples = {'library': executable('library', 'library.c', include_directories: root_inc, link_with: libcarve)}
if gst_video_dep.found()
  foreach name : ['appsrc', 'camera', 'effect', 'player']
    examples += {name: executable(name, name + '.c',
      c_args: '-Wno-unused-parameter', # callbacks
      dependencies: [gst_video_dep, gst_app_dep, cc.find_library('m', required: false)])}
  endforeach
endif
