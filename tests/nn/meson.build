# Tests that need a model find it through $SEAMCARVE_MODELS, and are skipped without it.
foreach name : ['model', 'yunet']
  test('nn-' + name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'nn', protocol: 'tap', timeout: 300)
endforeach

find_faces = executable('find-faces', 'find_faces.c', dependencies: support_dep)

nn_python = find_program('/usr/bin/python3', 'python3', required: false)
if nn_python.found() and not meson.is_cross_build()
  nn_env = environment({'BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'})
  nn_env.prepend('PYTHONPATH', meson.project_source_root() / 'models',
    meson.project_source_root() / 'tests/command')
  foreach name, programs : {'installer': [], 'yunet_reference': [find_faces]}
    test('nn-' + name, nn_python, args: files(name + '.py'), suite: 'nn', protocol: 'tap',
      timeout: 300, env: nn_env, depends: programs)
  endforeach
endif

subject_test = executable('subject', 'subject.c', dependencies: support_dep)
test('nn-subject', subject_test, suite: 'nn', protocol: 'tap', timeout: 300)
test('nn-subject-kernels',
  executable('subject_kernels', 'subject_kernels.c', dependencies: support_dep),
  suite: 'nn', protocol: 'tap', timeout: 300)

# Other builds are tied to this one by the stored digest.
if not meson.is_cross_build() and get_option('b_sanitize') == 'none'
  test('nn-subject-reference', find_program('subject_reference.py'),
    args: [subject_test, meson.current_build_dir() / 'dinov2-small.safetensors'],
    suite: 'nn', protocol: 'tap', timeout: 300)
endif
