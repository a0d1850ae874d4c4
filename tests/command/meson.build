if not has_command
  subdir_done()
endif

python = find_program('/usr/bin/python3', 'python3')
command_env = {'BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}

example_programs = []
foreach name, program : examples
  example_programs += program
endforeach

# Each script, and the programs that it runs.
scripts = {}
foreach name : ['colour', 'composing', 'detectors', 'failures', 'files', 'flaws', 'formats', 'metadata',
    'parts', 'pictures', 'shapes', 'sound']
  scripts += {name: [command]}
endforeach
if have_cuda
  scripts += {'gpus': [command, standin]}
endif
if have_opencl
  scripts += {'opencl': [command]}
  command_env += opencl_env
endif
embedding = {'embedding': [command, plugin, example_programs]}
if get_option('b_sanitize') == 'none'
  # These tests limit the address space, of which a sanitizer reserves terabytes.
  launch = executable('launch', 'launch.c', dependencies: gst_video_dep)
  scripts += embedding + {'limits': [command, plugin, launch]}
  scripts += {'cpus': [command, plugin, launch,
    executable('mock-quota-command', '../../tools/main.c', c_args: [version_args, tools_args],
      dependencies: [tools_dep, mock_quota_dep], link_language: 'cpp')]}
else
  command_env += {'ASAN_OPTIONS': 'detect_leaks=0'} # the codec libraries leak
  if get_option('b_sanitize').contains('address') and cc.get_id() == 'gcc'
    runtime = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true)
    command_env += {'SANITIZER_RUNTIME': runtime.stdout().strip()}
    scripts += embedding
  endif
endif

foreach name, programs : scripts
  test(name, python, args: files(name + '.py'), suite: 'command', protocol: 'tap', timeout: 300,
    env: command_env, depends: programs)
endforeach
