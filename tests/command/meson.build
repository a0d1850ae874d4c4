if not gst_video_dep.found()
  subdir_done()
endif

python = find_program('/usr/bin/python3', 'python3')
command_env = {'BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}
names = ['files']
if get_option('b_sanitize') == 'none'
  names += ['failures', 'embedding', 'limits'] # the first is slow, and the others load the plugin
else
  command_env += {'ASAN_OPTIONS': 'detect_leaks=0'} # codecs' libraries have their own
endif

example_programs = []
foreach name, program : examples
  example_programs += program
endforeach

foreach name : names
  test(name, python, args: files(name + '.py'), suite: ['command', 'slow'], protocol: 'tap', timeout: 300,
    env: command_env, depends: [command, plugin, example_programs])
endforeach
