support_dep = declare_dependency(
  link_with: static_library('support',
    'support/carving.c',
    'support/picture.c',
    'support/reference.c',
    'support/test.c',
    dependencies: carve_dep,
  ),
  dependencies: carve_dep,
)

subdir('unit')
subdir('cuda')
subdir('element')
subdir('bench')
