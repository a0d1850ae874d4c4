fuzzers = {'engine': support_dep, 'model': support_dep}
if gst_video_dep.found()
  fuzzers += {'plan': [support_dep, element_dep]}
endif
if has_command
  fuzzers += {'options': [support_dep, tools_dep]}
endif

foreach name, deps : fuzzers
  if get_option('libfuzzer')
    executable('fuzz-' + name, name + '.c', dependencies: deps, link_args: '-fsanitize=fuzzer')
  else
    test('fuzz-' + name, executable('fuzz-' + name, name + '.c', 'seeded.c', dependencies: deps),
      suite: 'fuzz', protocol: 'tap', timeout: 300)
  endif
endforeach
