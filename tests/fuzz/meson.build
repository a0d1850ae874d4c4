fuzzers = {'engine': support_dep}
if gst_video_dep.found()
  foreach name : ['bitstream', 'gif', 'options']
    fuzzers += {name: [support_dep, tools_dep]}
  endforeach
  fuzzers += {'plan': [support_dep, element_dep]}
endif

foreach name, deps : fuzzers
  if get_option('libfuzzer')
    executable('fuzz-' + name, name + '.c', dependencies: deps, link_args: '-fsanitize=fuzzer')
  else
    test('fuzz-' + name, executable('fuzz-' + name, name + '.c', 'seeded.c', dependencies: deps),
      suite: 'fuzz', protocol: 'tap', timeout: 300)
  endif
endforeach
